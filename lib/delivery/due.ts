import { type Queryable, sql } from "@/lib/platform/database";
import { FIRST, inLane, LEASED, RETRY } from "@/lib/queue/stage";

export interface DueEndpoint {
  serial: number;
  /** Negative when overdue. */
  inMs: number;
}

/** Enabled endpoints with a delivery that is due within the given time, counting one whose lease will run out. */
export function findDueEndpoints(db: Queryable, withinMs: number): Promise<DueEndpoint[]> {
  return db.$queryRaw(sql`
    -- Hops from one endpoint to the next along the index, so the cost doesn't grow with the backlog.
    WITH RECURSIVE busy (serial) AS (
      SELECT min(endpoint_serial) FROM waiting_deliveries
      UNION ALL
      SELECT (SELECT min(endpoint_serial) FROM waiting_deliveries WHERE endpoint_serial > busy.serial)
      FROM busy WHERE serial IS NOT NULL
    )
    SELECT p.serial, ceil(date_part('epoch', next.due_at - now()) * 1000) AS "inMs"
    FROM busy JOIN endpoints p USING (serial)
    CROSS JOIN LATERAL (
      SELECT min((SELECT min(due_at) FROM waiting_deliveries WHERE ${inLane(sql`p.serial`, sql`s`)})) AS due_at
      FROM unnest(ARRAY[${LEASED}, ${FIRST}, ${RETRY}]) s
    ) next
    WHERE p.status = 'enabled' AND p.owner_id IS NOT NULL AND next.due_at <= now() + ${withinMs} * interval '1 ms'`);
}
