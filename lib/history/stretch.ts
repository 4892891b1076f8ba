import { constantSql, type Queryable, queryOne, type Sql, sql } from "@/lib/platform/database";

/** A run of journal positions with both ends included, and the direction in which it is read. */
export interface Stretch {
  from: number;
  to: number;
  /** -1 for newest first. */
  step: 1 | -1;
}

export function isEmpty({ from, to, step }: Stretch): boolean {
  return (to - from) * step < 0;
}

export function holds({ from, to, step }: Stretch, position: number): boolean {
  return (position - from) * step >= 0 && (to - position) * step >= 0;
}

/** The first `length` positions of a stretch. */
export function opening(stretch: Stretch, length: number): Stretch {
  const to = stretch.from + stretch.step * (length - 1);
  return holds(stretch, to) ? { ...stretch, to } : stretch;
}

export function boundsOf({ from, to }: Stretch): { low: number; high: number } {
  return { low: Math.min(from, to), high: Math.max(from, to) };
}

export function within(stretch: Stretch): Sql {
  const { low, high } = boundsOf(stretch);
  return sql`position BETWEEN ${low} AND ${high}`;
}

export function direction({ step }: Stretch): Sql {
  return constantSql(step === 1 ? "ASC" : "DESC");
}

/** The first position stored at or after a time. Times rise with positions, so a binary search needs no index. */
function positionAt(time: Sql): Sql {
  return sql`(
    WITH RECURSIVE search (low, high) AS (
      SELECT 1::bigint, journal_position + 1 FROM installation
      UNION ALL
      SELECT CASE WHEN early THEN middle + 1 ELSE low END, CASE WHEN early THEN high ELSE middle END
      FROM search, LATERAL (SELECT (low + high) / 2 AS middle) m, LATERAL (
        SELECT (SELECT stored_at FROM events WHERE position >= middle ORDER BY position LIMIT 1) < ${time} AS early OFFSET 0
      ) e
      WHERE low < high
    )
    SELECT max(low) FROM search
  )`;
}

/** The positions stored from `since` and before `until`. `low` passes `high` if there are none. */
export function findPeriod(
  db: Queryable,
  { since, until }: { since?: Date | null; until?: Date | null },
): Promise<{ low: number; high: number }> {
  return queryOne(
    db,
    sql`
    SELECT ${since ? positionAt(sql`${since}::timestamptz`) : sql`coalesce((SELECT min(position) FROM events), 1)`}::float8 AS low,
      (${until ? sql`${positionAt(sql`${until}::timestamptz`)} - 1` : sql`journal_position`})::float8 AS high
    FROM installation`,
  );
}
