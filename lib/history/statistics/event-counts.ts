// Events are kept as running totals. A group's count over any range is then its total less one mark, where adding up
// buckets would read tens of thousands of rows for an admin of a thousand groups.
import { type Caller, seesGroup } from "@/lib/accounts/access";
import { constantSql, joinSql, type Queryable, type Sql, sql } from "@/lib/platform/database";
import { EVENT_TYPES, type EventType } from "@/lib/protocol/events";
import { horizons, type Window } from "./ranges";

/** An array with one element for each event type. */
function perType(element: (index: Sql, type: EventType) => Sql): Sql {
  return sql`ARRAY[${joinSql(EVENT_TYPES.map((type, index) => element(constantSql(String(index + 1)), type)))}]`;
}

/** Adds the events whose positions are after `after` and up to `through`. */
export async function countEvents(tx: Queryable, after: bigint, through: bigint, now: Date): Promise<void> {
  const widths = horizons(now).filter(({ perGroup }) => perGroup);
  await tx.$executeRaw(sql`
    WITH fresh AS MATERIALIZED (
      SELECT group_id, type, stored_at FROM events WHERE position > ${after} AND position <= ${through}
    ),
    minutes AS (
      SELECT group_id, date_bin('1 minute', stored_at, 'epoch') AS minute,
        ${perType((_, type) => sql`count(*) FILTER (WHERE type = ${type})`)} AS counts
      FROM fresh WHERE group_id IS NOT NULL GROUP BY 1, 2
    ),
    running AS MATERIALIZED (
      SELECT m.*, ${perType((i) => sql`coalesce(t.counts[${i}], 0) + sum(m.counts[${i}]::int) OVER earlier`)} AS totals
      FROM minutes m LEFT JOIN event_totals t USING (group_id)
      WINDOW earlier AS (PARTITION BY m.group_id ORDER BY minute)
    ),
    marked AS (
      INSERT INTO event_marks (group_id, width, starts_at, counts)
      SELECT DISTINCT ON (1, 2, 3) group_id, width, date_bin(width * interval '1 s', minute, 'epoch'),
        ${perType((i) => sql`totals[${i}] - counts[${i}]`)}
      FROM running JOIN json_to_recordset(${JSON.stringify(widths)}::json) AS h (width int, since timestamptz) ON minute >= h.since
      ORDER BY 1, 2, 3, minute
      ON CONFLICT DO NOTHING
    )
    INSERT INTO event_totals (group_id, counts)
    SELECT DISTINCT ON (group_id) group_id, totals FROM running ORDER BY group_id, minute DESC
    ON CONFLICT (group_id) DO UPDATE SET counts = excluded.counts`);
}

export interface GroupEventCounts {
  groupId: number;
  /** In the order of EVENT_TYPES. */
  counts: number[];
}

/** The caller's groups that had events in the window. */
export async function readEventCounts(
  db: Queryable,
  caller: Caller,
  { since, groupWidth }: Window,
): Promise<GroupEventCounts[]> {
  const [row] = await db.$queryRaw<{ groups: GroupEventCounts[] | null }[]>(sql`
    SELECT json_agg(g) AS groups FROM (
      SELECT coalesce(moved.current_id, t.group_id) AS "groupId",
        ${perType((i) => sql`sum((coalesce(t.counts[${i}], 0) - coalesce(m.counts[${i}], 0))::float8)`)} AS counts
      FROM event_totals t LEFT JOIN group_moves moved ON moved.former_id = t.group_id CROSS JOIN LATERAL (
        SELECT counts FROM event_marks
        WHERE group_id = t.group_id AND width = ${groupWidth} AND starts_at >= ${since} ORDER BY starts_at LIMIT 1
      ) m
      WHERE ${seesGroup(caller, sql`t.group_id`)} GROUP BY 1
    ) g`);
  return row?.groups ?? [];
}
