import { type Queryable, type Sql, sql } from "@/lib/platform/database";
import { inLane, LEASED } from "@/lib/queue/stage";

/** Short, so that a dead process's deliveries soon go on. It runs on the database's clock, which all instances share. */
export const LEASE_END: Sql = sql`now() + interval '20 seconds'`;

export const RENEW_EVERY_MS = 5000;

export async function renewLeases(db: Queryable, held: { serial: number; lease: number }[]): Promise<void> {
  await db.$executeRaw(sql`
    UPDATE waiting_deliveries SET due_at = ${LEASE_END}
    WHERE ctid = ANY (ARRAY(
      SELECT w.ctid FROM unnest(${[...new Set(held.map(({ serial }) => serial))]}::int[]) serial, LATERAL (
        SELECT ctid FROM waiting_deliveries
        WHERE ${inLane(sql`serial`, LEASED)} AND lease = ANY (${held.map(({ lease }) => lease)}::bigint[])
        -- A locked row is being recorded, and waiting for it could deadlock.
        FOR UPDATE SKIP LOCKED
      ) w
    ))`);
}

/** For a process that has the database to itself, so that every lease it finds is a dead process's. */
export async function expireAllLeases(db: Queryable): Promise<void> {
  await db.$executeRaw(sql`
    UPDATE waiting_deliveries SET due_at = now() FROM endpoints p WHERE ${inLane(sql`p.serial`, LEASED)}`);
}
