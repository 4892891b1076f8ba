// A chat endpoint's statements on its waiting deliveries. Its gate is locked while they run.
// A new delivery is observed once and then moved to the retry stage, so one found later in the first stage is a replay.
import { administers } from "@/lib/accounts/access";
import { LEASE_END } from "@/lib/delivery/leases";
import type { ClaimedDelivery } from "@/lib/delivery/types";
import { type Queryable, queryOne, type Sql, sql } from "@/lib/platform/database";
import { FIRST, inLane, LEASED, RETRY } from "@/lib/queue/stage";
import type { Sighting, Waiting } from "./watch";

/** How many deliveries a turn reads, and so how many can share an attempt. */
const MOST_IN_A_TURN = 5000;

export type Due = Waiting & Omit<ClaimedDelivery, "lease" | "createdAt" | "data">;

const millis = (time: Sql): Sql => sql`floor(date_part('epoch', ${time}) * 1000)`;

const SIGHTING = sql`w.position, w.type, ${millis(sql`e.created_at`)} AS "happenedAt",
  coalesce((SELECT current_id FROM group_moves WHERE former_id = w.group_id), w.group_id) AS "group"`;

/** As one value, because Prisma's cost is per cell. */
async function readPacked<Row>(tx: Queryable, before: Sql, rows: Sql): Promise<Row[]> {
  const { packed } = await queryOne<{ packed: string | null }>(
    tx,
    sql`${before} SELECT json_agg(r ORDER BY position)::text AS packed FROM (${rows}) r`,
  );
  return JSON.parse(packed ?? "[]");
}

/** Says whether a message is in flight. A lease that ran out keeps its token, which marks its delivery as cut short. */
export async function releaseLeases(tx: Queryable, serial: number): Promise<boolean> {
  const leased = inLane(serial, LEASED);
  const { isBusy } = await queryOne<{ isBusy: boolean }>(
    tx,
    sql`
    WITH released AS (UPDATE waiting_deliveries SET stage = ${RETRY} WHERE ${leased} AND due_at <= now())
    SELECT EXISTS (SELECT FROM waiting_deliveries WHERE ${leased} AND due_at > now()) AS "isBusy"`,
  );
  return isBusy;
}

export function takeUnseen(tx: Queryable, serial: number, seenThrough: number): Promise<Sighting[]> {
  return readPacked(
    tx,
    sql`
    WITH unseen AS (
      UPDATE waiting_deliveries SET stage = CASE WHEN group_id IS NULL THEN stage ELSE ${RETRY} END, due_at = least(due_at, now())
      WHERE endpoint_serial = ${serial} AND position = ANY (ARRAY(
        SELECT position FROM waiting_deliveries WHERE endpoint_serial = ${serial} AND position > ${seenThrough} AND stage = ${FIRST}
        ORDER BY position LIMIT ${MOST_IN_A_TURN}
      ))
      RETURNING position, type, group_id
    )`,
    sql`SELECT ${SIGHTING} FROM unseen w JOIN events e USING (position)`,
  );
}

/** What was being held for a digest, or in case of a raid, is looked at again now that there is one. */
export async function recall(tx: Queryable, serial: number, first: number): Promise<void> {
  await tx.$executeRaw(sql`
    UPDATE waiting_deliveries SET due_at = now()
    WHERE endpoint_serial = ${serial} AND position >= ${first} AND stage = ${RETRY} AND attempt_count = 0 AND due_at > now()`);
}

export function readDue(tx: Queryable, serial: number, seenThrough: number): Promise<Due[]> {
  return readPacked(
    tx,
    sql`
    WITH due AS MATERIALIZED (
      SELECT * FROM waiting_deliveries WHERE ${inLane(serial, FIRST)} AND due_at <= now() AND position <= ${seenThrough}
      UNION ALL
      SELECT * FROM waiting_deliveries WHERE ${inLane(serial, RETRY)} AND due_at <= now()
      LIMIT ${2 * MOST_IN_A_TURN}
    )`,
    sql`
    SELECT ${SIGHTING}, p.serial, e.nonce, w.group_id AS "groupId", ${millis(sql`e.stored_at`)} AS "storedAt",
      w.attempt_count AS "attemptCount", w.round_attempts AS "roundAttempts", ${millis(sql`w.failing_since`)} AS "failingSince",
      w.stage = ${FIRST} AS "isReplay",
      w.lease IS NOT NULL OR (w.attempt_count > 0 AND EXISTS (
        SELECT FROM attempts a
        WHERE (a.position, a.endpoint_serial, a.number) = (w.position, p.serial, w.attempt_count) AND a.error IS NOT NULL
      )) AS "isRetry",
      NOT ${administers(sql`u.id`, sql`u.role`, sql`w.group_id`)} OR (w.queued_at <= p.backlog_cancelled_at) IS TRUE AS unwanted
    FROM due w JOIN events e USING (position) JOIN endpoints p ON p.serial = ${serial} JOIN users u ON u.id = p.owner_id`,
  );
}

export async function postpone(tx: Queryable, serial: number, times: Map<number, number>): Promise<void> {
  if (times.size === 0) return;
  await tx.$executeRaw(sql`
    UPDATE waiting_deliveries w SET due_at = to_timestamp(t.at / 1000)
    FROM unnest(${[...times.keys()]}::bigint[], ${[...times.values()]}::float8[]) AS t (position, at)
    WHERE w.endpoint_serial = ${serial} AND w.position = t.position`);
}

export async function takeLease(tx: Queryable, serial: number, positions: number[], lease: number): Promise<void> {
  await tx.$executeRaw(sql`
    UPDATE waiting_deliveries SET stage = ${LEASED}, due_at = ${LEASE_END}, lease = ${lease}
    WHERE endpoint_serial = ${serial} AND position = ANY (${positions}::bigint[])`);
}

/** Until the next delivery that is not in flight falls due. */
export async function nextDueInMs(tx: Queryable, serial: number): Promise<number | null> {
  const { inMs } = await queryOne<{ inMs: number | null }>(
    tx,
    sql`
    SELECT ceil(date_part('epoch', min(
      (SELECT min(due_at) FROM waiting_deliveries WHERE ${inLane(serial, sql`s`)})
    ) - clock_timestamp()) * 1000) AS "inMs"
    FROM unnest(ARRAY[${FIRST}, ${RETRY}]) s`,
  );
  return inMs === null ? null : Math.max(inMs, 1);
}
