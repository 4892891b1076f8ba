// Inngest starts tens of runs a second and publishing commits hundreds of times, so wake-ups are merged here first.
import { type Queryable, sql } from "@/lib/platform/database";

/** Marks runs as asked for, and gives the keys that weren't already. */
export async function markPending(db: Queryable, keys: string[]): Promise<Set<string>> {
  const marked = await db.$queryRaw<{ key: string }[]>(sql`
    INSERT INTO pending_runs AS r (key, expires_at)
    SELECT DISTINCT key, now() + interval '10 seconds'
    FROM unnest(${keys}::text[]) key, set_config('synchronous_commit', 'off', true)
    -- In order, so that two instances can't deadlock.
    ORDER BY key
    ON CONFLICT (key) DO UPDATE SET expires_at = excluded.expires_at WHERE r.expires_at <= now()
    RETURNING key`);
  return new Set(marked.map(({ key }) => key));
}

/** A run calls this before it looks for work, so whatever is stored after that look asks for a run of its own. */
export async function clearPending(db: Queryable, key: string): Promise<void> {
  await db.$executeRaw(sql`
    DELETE FROM pending_runs USING set_config('synchronous_commit', 'off', true) WHERE key = ${key}`);
}

export async function forgetExpiredRuns(db: Queryable): Promise<void> {
  await db.$executeRaw(sql`DELETE FROM pending_runs WHERE expires_at <= now()`);
}
