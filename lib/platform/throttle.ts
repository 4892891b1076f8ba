import { type Queryable, sql } from "./database";

export interface Allowance {
  key: string;
  uses: number;
  windowSeconds: number;
}

/** Counts one use, and gives the seconds to wait if that was one too many. It holds across instances. */
export async function spendAllowance(
  db: Queryable,
  { key, uses, windowSeconds }: Allowance,
): Promise<number | undefined> {
  const [refused] = await db.$queryRaw<{ seconds: number }[]>(sql`
    WITH counted AS (
      INSERT INTO throttles AS t (key, uses, resets_at)
      -- Losing the last few counts in a crash is cheaper than a disk flush for each call.
      SELECT ${key}, 1, now() + make_interval(secs => ${windowSeconds})
      FROM set_config('synchronous_commit', 'off', true)
      ON CONFLICT (key) DO UPDATE SET
        uses = CASE WHEN t.resets_at <= now() THEN 1 ELSE t.uses + 1 END,
        resets_at = CASE WHEN t.resets_at <= now() THEN excluded.resets_at ELSE t.resets_at END
      RETURNING uses, resets_at
    )
    SELECT ceil(extract(epoch FROM resets_at - now()))::int AS seconds FROM counted WHERE uses > ${uses}`);
  return refused?.seconds;
}
