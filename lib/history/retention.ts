import { queryOne, sql } from "@/lib/platform/database";
import { SLICE_ROWS } from "@/lib/platform/jobs";
import { perService, type Service } from "@/lib/platform/service";

/** Where this pass has got to. Spared events stay behind it, so they are looked at once a pass, not once a slice. */
const progress = perService("retention", () => ({ after: 0 }));

/** Removes one slice of expired events with their deliveries and attempts, and says whether the pass goes on. */
export async function pruneHistory(service: Service): Promise<boolean> {
  const pass = progress(service);
  const cutoff = sql`now() - ${service.settings.retentionMs}::float8 * interval '1 ms'`;
  const { last } = await queryOne<{ last: number | null }>(
    service.db,
    sql`
    WITH old AS MATERIALIZED (
      SELECT position FROM (SELECT position, stored_at FROM events WHERE position > ${pass.after} ORDER BY position LIMIT ${SLICE_ROWS}) e
      WHERE stored_at < ${cutoff}
    ),
    expired AS (
      DELETE FROM finished_deliveries WHERE position = ANY (ARRAY(TABLE old)) AND finished_at < ${cutoff}
      RETURNING position, endpoint_serial
    ),
    unlogged AS (DELETE FROM attempts WHERE (position, endpoint_serial) IN (TABLE expired)),
    removed AS (
      DELETE FROM events WHERE position = ANY (ARRAY(
        TABLE old
        EXCEPT (
          SELECT position FROM (
            SELECT position, endpoint_serial FROM finished_deliveries WHERE position = ANY (ARRAY(TABLE old))
            EXCEPT TABLE expired
          ) kept
        )
        EXCEPT
        SELECT w.position FROM endpoints p JOIN waiting_deliveries w ON w.endpoint_serial = p.serial
        WHERE w.position > ${pass.after} AND w.position <= (SELECT max(position) FROM old)
      ))
      RETURNING group_id, position
    ),
    marked AS (
      UPDATE groups g SET pruned_through = greatest(g.pruned_through, r.position)
      FROM (SELECT group_id, max(position) AS position FROM removed GROUP BY group_id) r WHERE g.id = r.group_id
    )
    SELECT CASE WHEN count(*) = ${SLICE_ROWS} THEN max(position)::float8 END AS last FROM old`,
  );
  pass.after = last ?? 0;
  return last !== null;
}
