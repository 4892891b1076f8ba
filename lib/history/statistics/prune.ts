import { databaseNow, sql } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";
import { horizons } from "./ranges";

const SLICE_BUCKETS = 5000;

/** Removes one slice of the buckets that no range reaches any more, and says whether more may remain. */
export async function pruneRollUps({ db }: Service): Promise<boolean> {
  for (const { width, perGroup, since } of horizons(await databaseNow(db))) {
    const expired = sql`width = ${width} AND starts_at < ${since} AND (group_id <> 0) = ${perGroup} LIMIT ${SLICE_BUCKETS}`;
    for (const table of [sql`attempt_counts`, ...(perGroup ? [sql`event_marks`] : [])]) {
      const removed = await db.$executeRaw(
        sql`DELETE FROM ${table} WHERE ctid = ANY (ARRAY(SELECT ctid FROM ${table} WHERE ${expired}))`,
      );
      if (removed === SLICE_BUCKETS) return true;
    }
  }
  return false;
}
