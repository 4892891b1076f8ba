// Counts each event and attempt once. The counts commit together with how far they reach, under that row's lock.
import { type Queryable, queryOne, sql } from "@/lib/platform/database";
import type { RollUpProgress } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";
import { countAttempts } from "./attempt-counts";
import { countEvents } from "./event-counts";

/** A slice keeps the embedded database's one connection. On a server it holds up nothing, and a larger one is cheaper by the row. */
const EMBEDDED_SLICE = 2000n;
const SERVER_SLICE = 20_000n;
/** What a reader counts for itself before it leaves the rest to the chore. */
const READER_SLICE = 200n;

const LOCKS_ON_ATTEMPTS = sql`
  pg_locks WHERE relation = 'attempts'::regclass AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;

interface Heads {
  /** Positions commit in order, so every event up to this one is there. */
  events: bigint;
  /** The last ordinal given out, to an attempt that may not have committed. */
  attempts: bigint;
  behind: bigint;
  now: Date;
}

function readHeads(db: Queryable): Promise<Heads> {
  return queryOne(
    db,
    sql`
    SELECT events, attempts, greatest(events - events_counted, attempts - attempts_counted) AS behind, now()
    FROM roll_up_progress, (SELECT journal_position AS events FROM installation) e,
      (SELECT CASE WHEN is_called THEN last_value ELSE 0 END AS attempts FROM attempts_ordinal_seq) a`,
  );
}

type Settling = Pick<RollUpProgress, "attemptsSettled" | "attemptsIssued" | "writers">;

/**
 * Attempts commit in any order. But a transaction locks the table before it draws an ordinal, so once those that held
 * the lock just after `issued` was read have ended, every ordinal up to it has committed or never will.
 */
async function settle(tx: Queryable, before: Settling, issued: bigint): Promise<Settling> {
  const { writers } = await queryOne<{ writers: string[] }>(
    tx,
    sql`SELECT ARRAY(SELECT virtualtransaction FROM ${LOCKS_ON_ATTEMPTS} AND mode = 'RowExclusiveLock') AS writers`,
  );
  if (before.writers.some((writer) => writers.includes(writer))) return before;
  return { attemptsSettled: writers.length === 0 ? issued : before.attemptsIssued, attemptsIssued: issued, writers };
}

const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);

/** Says whether more could be counted at once. If another instance is counting, it leaves the work to that one. */
function countSlice({ db }: Service, heads: Heads, size: bigint): Promise<boolean> {
  return db.$transaction(async (tx) => {
    if ((await tx.$executeRaw(sql`SELECT FROM roll_up_progress FOR UPDATE SKIP LOCKED`)) === 0) return false;
    const { eventsCounted, attemptsCounted, ...before } = await tx.rollUpProgress.findFirstOrThrow();
    const settling = await settle(tx, before, heads.attempts);
    const events = least(heads.events, eventsCounted + size);
    const attempts = least(settling.attemptsSettled, attemptsCounted + size);
    if (events > eventsCounted) await countEvents(tx, eventsCounted, events, heads.now);
    if (attempts > attemptsCounted) await countAttempts(tx, attemptsCounted, attempts, heads.now);
    // Another instance may have got further since `heads` was read.
    await tx.rollUpProgress.updateMany({
      data: {
        ...settling,
        eventsCounted: events > eventsCounted ? events : undefined,
        attemptsCounted: attempts > attemptsCounted ? attempts : undefined,
      },
    });
    return events < heads.events || attempts < settling.attemptsSettled;
  });
}

/** The chore. */
export async function rollUp(service: Service): Promise<boolean> {
  const heads = await readHeads(service.db);
  // Even with nothing to count, since readers count without doing this.
  await summarizeIndex(service.db);
  if (heads.behind <= 0n) return false;
  return countSlice(service, heads, service.settings.databaseUrl ? SERVER_SLICE : EMBEDDED_SLICE);
}

/** A BRIN index matches every page that it hasn't summarised. Waiting for a vacuum's lock would cancel the vacuum. */
async function summarizeIndex(db: Queryable): Promise<void> {
  await db.$executeRaw(sql`
    SELECT brin_summarize_new_values('attempts_ordinal_idx')
    WHERE NOT EXISTS (SELECT FROM ${LOCKS_ON_ATTEMPTS} AND mode = 'ShareUpdateExclusiveLock')`);
}

/** Before a read: counts a small remainder at once, and calls the chore for a large one. Gives the database's time. */
export async function catchUp(service: Service): Promise<Date> {
  const heads = await readHeads(service.db);
  if (heads.behind > READER_SLICE) await service.scheduler.wakeUpkeep();
  else if (heads.behind > 0n) await countSlice(service, heads, READER_SLICE);
  return heads.now;
}
