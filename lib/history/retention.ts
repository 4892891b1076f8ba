import { type Queryable, queryOne, type Sql, sql } from "@/lib/platform/database";
import { SLICE_ROWS } from "@/lib/platform/jobs";
import { perService, type Service } from "@/lib/platform/service";

const PRUNING_LOCK = sql`hashtext('telm pruning')`;

/** An event may have gone to many endpoints, so a slice is bounded by its deliveries too. */
const SLICE_DELIVERIES = 2 * SLICE_ROWS;

/** Where this pass has got to. Spared events stay behind it, so they are looked at once a pass, not once a slice. */
const progress = perService("retention", () => ({ after: 0 }));

/**
 * Call it first in a transaction that queues deliveries of events stored earlier. No foreign key ties a delivery to its
 * event, so without this a prune could remove the event just as the delivery is added.
 */
export async function holdOffPruning(tx: Queryable): Promise<void> {
  await tx.$executeRaw(sql`SELECT pg_advisory_xact_lock_shared(${PRUNING_LOCK})`);
}

/** The last position of the next slice, or null when what follows is all too young. */
async function findSliceEnd(db: Queryable, after: number, cutoff: Sql): Promise<number | null> {
  const { last } = await queryOne<{ last: number | null }>(
    db,
    sql`
    -- Events stored while the clock ran ahead must not end every pass before it reaches older ones.
    SELECT CASE WHEN bool_or(stored_at < ${cutoff} OR stored_at > now() + interval '1 minute') THEN least(
      max(position),
      (SELECT position FROM finished_deliveries WHERE position > ${after} ORDER BY position OFFSET ${SLICE_DELIVERIES} LIMIT 1)
    )::float8 END AS last
    FROM (SELECT position, stored_at FROM events WHERE position > ${after} ORDER BY position LIMIT ${SLICE_ROWS}) e`,
  );
  return last;
}

function pruneStatement(inSlice: Sql, cutoff: Sql): Sql {
  return sql`
    WITH RECURSIVE
    -- The queue is indexed by endpoint first. Hopping through that index visits only endpoints with something waiting.
    busy (serial) AS (
      SELECT min(endpoint_serial) FROM waiting_deliveries
      UNION ALL
      SELECT (SELECT min(endpoint_serial) FROM waiting_deliveries WHERE endpoint_serial > serial) FROM busy WHERE serial IS NOT NULL
    ),
    expired AS (
      DELETE FROM finished_deliveries WHERE ${inSlice} AND finished_at < ${cutoff} RETURNING position, endpoint_serial
    ),
    unlogged AS (DELETE FROM attempts WHERE (position, endpoint_serial) IN (TABLE expired)),
    removed AS (
      DELETE FROM events WHERE position = ANY (ARRAY(
        SELECT position FROM events WHERE ${inSlice} AND stored_at < ${cutoff}
        EXCEPT
        SELECT position FROM (SELECT position, endpoint_serial FROM finished_deliveries WHERE ${inSlice} EXCEPT TABLE expired) kept
        EXCEPT
        SELECT unnest(ARRAY(SELECT position FROM waiting_deliveries WHERE endpoint_serial = serial AND ${inSlice})) FROM busy
      ))
      RETURNING group_id, position
    )
    UPDATE groups g SET pruned_through = greatest(g.pruned_through, r.position)
    FROM (SELECT group_id, max(position) AS position FROM removed GROUP BY group_id) r WHERE g.id = r.group_id`;
}

/** Removes one slice of expired events with their deliveries and attempts, and says whether the pass goes on. */
export async function pruneHistory(service: Service): Promise<boolean> {
  const { db, settings } = service;
  const pass = progress(service);
  const cutoff = sql`now() - ${settings.retentionMs}::float8 * interval '1 ms'`;
  const last = await findSliceEnd(db, pass.after, cutoff);
  if (last !== null) {
    await db.$transaction(async (tx) => {
      // A statement of its own, so that the next one sees what the lock's last holder committed.
      await tx.$executeRaw(sql`SELECT pg_advisory_xact_lock(${PRUNING_LOCK})`);
      await tx.$executeRaw(pruneStatement(sql`position > ${pass.after} AND position <= ${last}`, cutoff));
    });
  }
  pass.after = last ?? 0;
  return last !== null;
}
