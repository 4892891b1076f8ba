import { storeEvents } from "@/lib/events/store";
import { AppError } from "@/lib/platform/errors";
import type { Service } from "@/lib/platform/service";
import type { MemberEvent } from "./membership";

export interface Origin {
  /** The event's idempotency key. */
  key: string;
  chatId: number;
  happenedAt: Date;
}

/** Whatever was first published for an update stands, even if a ban has since been seen to be a kick. */
export async function publishOnce(service: Service, origin: Origin, { type, data }: MemberEvent): Promise<void> {
  const { key: idempotencyKey, chatId: groupId, happenedAt: createdAt } = origin;
  const draft = {
    type,
    groupId,
    userId: data.user.id,
    data: JSON.stringify(data),
    createdAt,
    idempotencyKey,
    path: [],
  };
  await storeEvents(service, [draft]).catch((error: unknown) => {
    if (!(error instanceof AppError && error.code === "idempotency_conflict")) throw error;
  });
}
