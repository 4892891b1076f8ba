import { type Caller, ownEndpoints, seesGroup } from "@/lib/accounts/access";
import { type Queryable, type Sql, sql } from "@/lib/platform/database";
import { delayBin, FAILED_BIN, REPEATED_BIN } from "./bins";
import { horizons, type Window } from "./ranges";

/** Adds the attempts whose ordinals are after `after` and up to `through`. Pings and samples have no group, and are left out. */
export async function countAttempts(tx: Queryable, after: bigint, through: bigint, now: Date): Promise<void> {
  const delay = sql`date_part('epoch', a.started_at - e.stored_at) * 1000 + a.duration_ms`;
  await tx.$executeRaw(sql`
    -- Materialised, so that the planner has no join order in mind and takes the BRIN index.
    WITH fresh AS MATERIALIZED (
      SELECT position, endpoint_serial, number, started_at, duration_ms, error IS NOT NULL AS failed
      FROM attempts WHERE ordinal > ${after} AND ordinal <= ${through}
    ),
    minutes AS MATERIALIZED (
      SELECT a.endpoint_serial, e.group_id, date_bin('1 minute', a.started_at, 'epoch') AS minute,
        CASE WHEN a.failed THEN ${FAILED_BIN}::int
          WHEN a.number > 1 AND (
            SELECT true FROM attempts b WHERE (b.position, b.endpoint_serial) = (a.position, a.endpoint_serial)
              AND b.number < a.number AND b.error IS NULL LIMIT 1
          ) THEN ${REPEATED_BIN}::int
          ELSE ${delayBin(delay)} END AS bin,
        count(*) AS count
      FROM fresh a CROSS JOIN LATERAL (SELECT group_id, stored_at FROM events WHERE position = a.position LIMIT 1) e
      WHERE e.group_id IS NOT NULL GROUP BY 1, 2, 3, 4
    ),
    counted AS (
      SELECT endpoint_serial, 0 AS group_id, minute, bin, sum(count) AS count FROM minutes GROUP BY 1, 3, 4
      UNION ALL
      -- An operator can't lose a group, so its endpoints need no rows for single groups.
      SELECT * FROM minutes WHERE endpoint_serial NOT IN (
        SELECT p.serial FROM users u JOIN endpoints p ON p.owner_id = u.id WHERE u.role = 'operator'
      )
    )
    INSERT INTO attempt_counts (endpoint_serial, group_id, width, starts_at, bin, count)
    SELECT endpoint_serial, group_id, width, date_bin(width * interval '1 s', minute, 'epoch'), bin, sum(count)
    FROM counted
    JOIN json_to_recordset(${JSON.stringify(horizons(now))}::json) AS h (width int, "perGroup" boolean, since timestamptz)
      ON h."perGroup" = (group_id <> 0) AND minute >= h.since
    GROUP BY 1, 2, 3, 4, 5
    ON CONFLICT (endpoint_serial, group_id, width, starts_at, bin) DO UPDATE SET count = attempt_counts.count + excluded.count`);
}

/**
 * The attempts at the caller's endpoints, for a FROM clause, as (endpoint_id, bucket, bin, count). Those of groups that the
 * caller has lost are in it a second time with a negative count, which is far less to read than a row for each group kept.
 */
export function visibleAttemptCounts(caller: Caller, { since, width, buckets, groupWidth }: Window): Sql {
  const until = new Date(since.getTime() + buckets * width * 1000);
  return sql`(
    SELECT p.id AS endpoint_id, c.bin, c.count * source.sign AS count,
      date_part('epoch', c.starts_at - ${since}::timestamptz)::int / ${width}::int AS bucket
    FROM (
      SELECT 0 AS group_id, ${width}::int AS width, 1 AS sign
      UNION
      SELECT t.group_id, ${groupWidth}::int, -1 FROM group_tenures t
      WHERE t.user_id = ${caller.userId} AND t.ended_at >= ${since}::timestamptz - interval '1 hour'
        AND NOT ${seesGroup(caller, sql`t.group_id`)}
    ) source
    CROSS JOIN endpoints p
    CROSS JOIN LATERAL (
      SELECT starts_at, bin, count FROM attempt_counts
      WHERE (endpoint_serial, group_id, width) = (p.serial, source.group_id, source.width)
        AND starts_at >= ${since} AND starts_at < ${until}
      OFFSET 0
    ) c
    WHERE p.owner_id = ${ownEndpoints(caller).ownerId}
  )`;
}
