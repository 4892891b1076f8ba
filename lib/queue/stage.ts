import { constantSql, type Sql, sql } from "@/lib/platform/database";

// A waiting delivery's stage is part of the queue's index, so each stage is read on its own: live leases are
// counted without a scan, and a million retries don't stand in front of a first attempt.

/** In flight. `due_at` is when its lease runs out. */
export const LEASED = constantSql("0");
/** Not yet attempted in this round, or told to go now. */
export const FIRST = constantSql("1");
export const RETRY = constantSql("2");

/** A condition on an endpoint's kind. The others are chats, which use the stages in their own way: see lib/delivery/chat. */
export function isSigned(kind: Sql): Sql {
  return sql`${kind} IN ('webhook', 'inbox')`;
}
