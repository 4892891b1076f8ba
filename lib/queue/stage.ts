import { constantSql, type Sql, sql } from "@/lib/platform/database";

// A waiting delivery's stage is part of the queue's index, so each stage is read on its own: live leases are
// counted without a scan, and a million retries don't stand in front of a first attempt.

/** In flight. `due_at` is when its lease runs out. */
export const LEASED = constantSql("0");
/** Not yet attempted in this round, or told to go now. */
export const FIRST = constantSql("1");
export const RETRY = constantSql("2");

// A queue that was empty at its last vacuum looks empty to the planner, to which every plan then costs the same. A raid
// fills it in a second, so these two conditions each leave the planner one index, and one way of reading it.

/** An endpoint's deliveries in one stage, which the queue's index holds in the order that they fall due. */
export function inLane(serial: Sql | number, stage: Sql): Sql {
  return sql`endpoint_serial * 4::bigint + stage = ${serial}::int * 4::bigint + ${stage}`;
}

/** Joins the queue, as `w`, to rows that hold its key. With `=` for both, the planner could read all of it for a hash join. */
export function hasKeyOf(rows: Sql): Sql {
  return sql`w.endpoint_serial = ANY (ARRAY[${rows}.endpoint_serial]) AND w.position = ${rows}.position`;
}

/** A condition on an endpoint's kind. The others are chats, which use the stages in their own way: see lib/delivery/chat. */
export function isSigned(kind: Sql): Sql {
  return sql`${kind} IN ('webhook', 'inbox')`;
}
