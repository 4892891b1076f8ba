import { type Queryable, type Sql, sql } from "@/lib/platform/database";
import { FIRST, hasKeyOf, isSigned, LEASED, RETRY } from "./stage";

/** A delivery's primary key. */
export interface DeliveryRef {
  serial: number;
  position: number;
}

/** Both delivery tables as one, for a FROM clause. A `pending` row is `held` if its endpoint isn't enabled. */
export const ALL_DELIVERIES: Sql = sql`(
  SELECT endpoint_serial, position, group_id, type, attempt_count, 'pending' AS status,
    CASE WHEN stage <> ${LEASED} THEN due_at END AS due_at, NULL::timestamptz AS finished_at
  FROM waiting_deliveries
  UNION ALL
  SELECT endpoint_serial, position, group_id, type, attempt_count, status, NULL, finished_at
  FROM finished_deliveries
)`;

function asRows(deliveries: DeliveryRef[]): Sql {
  const serials = deliveries.map(({ serial }) => serial);
  const positions = deliveries.map(({ position }) => position);
  return sql`SELECT * FROM unnest(${serials}::int[], ${positions}::bigint[]) AS chosen (endpoint_serial, position)`;
}

/**
 * Makes deliveries due. A finished one starts a fresh round, a waiting one keeps its round, and one in flight is left alone.
 * With `byAge` they go in their events' order, ahead of newer deliveries. Otherwise they join the back of the queue.
 * With `besideRetries` they join the retries' queue, so that live events don't wait behind thousands of them.
 */
export async function makeDue(
  db: Queryable,
  deliveries: DeliveryRef[],
  { byAge = false, besideRetries = false } = {},
): Promise<void> {
  // A chat knows a replay by its stage, and makes one digest of any number.
  const stage = besideRetries
    ? sql`(SELECT CASE WHEN ${isSigned(sql`kind`)} THEN ${RETRY} ELSE ${FIRST} END FROM endpoints WHERE serial = c.endpoint_serial)`
    : FIRST;
  await db.$executeRaw(sql`
    WITH chosen AS (
      SELECT c.*, octet_length(e.data) AS size, CASE WHEN ${byAge} THEN e.stored_at ELSE now() END AS due_at
      FROM (${asRows(deliveries)}) c JOIN events e USING (position)
    ),
    hurried AS (
      UPDATE waiting_deliveries w SET stage = ${stage}, due_at = least(w.due_at, c.due_at), queued_at = now()
      FROM chosen c
      WHERE ${hasKeyOf(sql`c`)} AND w.stage <> ${LEASED}
    ),
    reopened AS (
      DELETE FROM finished_deliveries f USING chosen c
      WHERE (f.endpoint_serial, f.position) = (c.endpoint_serial, c.position)
      RETURNING f.endpoint_serial, f.position, f.group_id, f.type, f.attempt_count, c.size, c.due_at
    )
    INSERT INTO waiting_deliveries (endpoint_serial, position, group_id, type, attempt_count, size, due_at, stage, queued_at)
    SELECT *, ${stage}, now() FROM reopened c`);
}

/** One in flight is left to finish, so that its attempt is logged. The next claim drops it if it fails. */
export async function cancel(db: Queryable, deliveries: DeliveryRef[], { unannounced = false } = {}): Promise<number> {
  return db.$executeRaw(sql`
    WITH removed AS (
      DELETE FROM waiting_deliveries w USING (${asRows(deliveries)}) c
      WHERE ${hasKeyOf(sql`c`)} AND w.stage <> ${LEASED}
      RETURNING w.endpoint_serial, w.position, w.group_id, w.type, w.attempt_count
    )
    INSERT INTO finished_deliveries (endpoint_serial, position, group_id, type, attempt_count, status, finished_at, unannounced)
    SELECT *, 'cancelled', now(), ${unannounced} FROM removed`);
}
