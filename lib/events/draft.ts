import { invalidField } from "@/lib/platform/errors";
import { text } from "@/lib/platform/text";
import type { EventType, TelegramId } from "@/lib/protocol/events";

const LARGEST_DATA_BYTES = 256 * 1024;
const DEEPEST_DATA = 32;

/** An event that has been checked and not yet stored. */
export interface Draft {
  type: EventType;
  groupId: number;
  userId: TelegramId;
  /** JSON text with no line break. */
  data: string;
  createdAt?: Date | null;
  idempotencyKey?: string | null;
  /** Where it stood in its request, for errors. */
  path: PropertyKey[];
}

export function checkDataLimits(data: string, depth: number, path: PropertyKey[]): void {
  if (Buffer.byteLength(data) > LARGEST_DATA_BYTES) {
    const message = text(
      "An event's data can be at most 256 KiB.",
      "Data sesuatu peristiwa tidak boleh melebihi 256 KiB.",
    );
    throw invalidField(path.join("."), message, "too_large");
  }
  if (depth > DEEPEST_DATA) {
    const message = text(
      `An event's data can be nested at most ${DEEPEST_DATA} levels deep.`,
      `Data sesuatu peristiwa boleh bersarang paling dalam ${DEEPEST_DATA} aras.`,
    );
    throw invalidField(path.join("."), message);
  }
}
