import { type Queryable, type Sql, sql } from "@/lib/platform/database";
import { LEASED } from "@/lib/queue/stage";

/** Short, so that a dead process's deliveries soon go on. It runs on the database's clock, which all instances share. */
export const LEASE_END: Sql = sql`now() + interval '20 seconds'`;

export const RENEW_EVERY_MS = 5000;

export async function renewLeases(db: Queryable, held: { serial: number; lease: number }[]): Promise<void> {
  await db.$executeRaw(sql`
    UPDATE waiting_deliveries SET due_at = ${LEASE_END}
    WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM waiting_deliveries
      WHERE endpoint_serial = ANY (${held.map(({ serial }) => serial)}::int[]) AND stage = ${LEASED}
        AND lease = ANY (${held.map(({ lease }) => lease)}::bigint[])
      -- A locked row is being recorded, and waiting for it could deadlock.
      FOR UPDATE SKIP LOCKED
    ))`);
}

/** For a process that has the database to itself, so that every lease it finds is a dead process's. */
export async function expireAllLeases(db: Queryable): Promise<void> {
  await db.$executeRaw(sql`
    UPDATE waiting_deliveries SET due_at = now()
    WHERE endpoint_serial = ANY (ARRAY(SELECT serial FROM endpoints)) AND stage = ${LEASED}`);
}
