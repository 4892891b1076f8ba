import { constantSql, type Sql, sql } from "@/lib/platform/database";
import { SLICE_ROWS } from "@/lib/platform/jobs";
import type { Service } from "@/lib/platform/service";

const DAY_MS = 86_400_000;

function ago(ms: number): Sql {
  return sql`now() - ${ms}::float8 * interval '1 ms'`;
}

/** For a table that stays small, and so can be searched whole. */
function removeWhere(name: string, condition: Sql): Sql {
  const table = constantSql(name);
  return sql`DELETE FROM ${table} WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM ${table} WHERE ${condition} LIMIT ${SLICE_ROWS} FOR UPDATE SKIP LOCKED))`;
}

/** For a table whose ids rise with time, so that only its start is read. */
function removeOldest(name: string, keptMs: number): Sql {
  const table = constantSql(name);
  return sql`DELETE FROM ${table} WHERE created_at < ${ago(keptMs)} AND id = ANY (ARRAY(
    SELECT id FROM ${table} ORDER BY id LIMIT ${SLICE_ROWS}))`;
}

/** Removes a slice of whatever has had its time outside the delivery log, and says whether more may remain. */
export async function forgetExpired({ db, settings: { retentionMs } }: Service): Promise<boolean> {
  const removals = [
    removeWhere("throttles", sql`resets_at < now()`),
    removeWhere("account_tokens", sql`expires_at < now()`),
    removeWhere("sessions", sql`expires_at < now()`),
    removeWhere("jobs", sql`finished_at < ${ago(retentionMs)}`),
    // A short retention period is chosen to drop members' messages, and these two hold none.
    removeOldest("notices", Math.max(retentionMs, 30 * DAY_MS)),
    removeOldest("audit_entries", Math.max(retentionMs, 365 * DAY_MS)),
  ];
  let more = false;
  for (const removal of removals) if ((await db.$executeRaw(removal)) === SLICE_ROWS) more = true;
  return more;
}
