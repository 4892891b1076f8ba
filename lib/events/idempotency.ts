import { isDeepStrictEqual } from "node:util";
import { parse, splitNumber } from "lossless-json";
import { type Queryable, sql } from "@/lib/platform/database";
import { type AppError, invalidField } from "@/lib/platform/errors";
import { eventId } from "@/lib/platform/ids";
import { text } from "@/lib/platform/text";
import type { Draft } from "./draft";

export type Content = Pick<Draft, "data" | "createdAt"> & { type: string };

export function keyOf({ groupId, idempotencyKey }: Pick<Draft, "groupId" | "idempotencyKey">): string {
  return `${groupId} ${idempotencyKey}`;
}

/** The events that already hold any of the drafts' keys, by `keyOf`. */
export async function findEarlier(db: Queryable, drafts: Draft[]): Promise<Map<string, Content & { id: string }>> {
  const keys = drafts.flatMap(({ groupId, idempotencyKey }) =>
    idempotencyKey ? { id: groupId, key: idempotencyKey } : [],
  );
  if (keys.length === 0) return new Map();
  type Row = Content & { groupId: number; idempotencyKey: string; position: number; nonce: number };
  const rows = await db.$queryRaw<Row[]>(sql`
    SELECT e.* FROM json_to_recordset(${JSON.stringify(keys)}::json) AS k (id bigint, key text)
    CROSS JOIN LATERAL (
      SELECT group_id::float8 AS "groupId", idempotency_key AS "idempotencyKey", position::float8, nonce::float8,
        type, data, created_at AS "createdAt"
      FROM events WHERE group_id = k.id AND idempotency_key = k.key LIMIT 1
    ) e`);
  return new Map(rows.map((row) => [keyOf(row), { ...row, id: eventId(row) }]));
}

/** Numbers keep every digit, and 1.0 equals 1. The last of two equal keys wins, as it does for receivers. */
function toComparable(data: string): unknown {
  return parse(data, null, { parseNumber: splitNumber, onDuplicateKey: ({ newValue }) => newValue });
}

/** A retry may have been serialised again, so key order and escapes don't count as a difference. */
export function isSameContent(earlier: Content, repeat: Content): boolean {
  return (
    earlier.type === repeat.type &&
    (!earlier.createdAt || !repeat.createdAt || earlier.createdAt.getTime() === repeat.createdAt.getTime()) &&
    (earlier.data === repeat.data || isDeepStrictEqual(toComparable(earlier.data), toComparable(repeat.data)))
  );
}

export function keyConflict({ path }: Draft): AppError {
  return invalidField(
    [...path, "idempotency_key"].join("."),
    text(
      "This key has been used in this group for an event with different content.",
      "Kunci ini telah digunakan dalam kumpulan ini untuk peristiwa dengan kandungan berbeza.",
    ),
    "idempotency_conflict",
  );
}
