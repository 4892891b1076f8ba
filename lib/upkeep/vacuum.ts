// The embedded database is Postgres in single-user mode: nothing in it vacuums, analyses or checkpoints by itself.
import { constantSql, type Database, queryOne, sql } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";

/** A vacuum holds the one connection, and takes time in proportion to the rows changed since the last. */
const MOST_CHANGED_ROWS = 20_000;
/** Transaction ids run out at two billion. Freezing this early keeps each freeze small. */
const OLDEST_TRANSACTION_AGE = 100_000;
/** Also bounds how much a start after a crash must replay. */
export const CHECKPOINT_BYTES = 64 * 1024 * 1024;

/** A server has autovacuum, but it visits once a minute, by when a busy queue is mostly dead rows. */
async function vacuumTables(db: Database, embedded: boolean): Promise<void> {
  const tables = await db.$queryRaw<{ name: string; untidy: boolean; changed: boolean }[]>(sql`
    SELECT * FROM (
      SELECT c.oid::regclass::text AS name,
        CASE WHEN ${embedded} THEN
          s.n_dead_tup + s.n_ins_since_vacuum > 1000 + least(0.2 * c.reltuples, ${MOST_CHANGED_ROWS})
            OR age(c.relfrozenxid) > ${OLDEST_TRANSACTION_AGE}
        ELSE s.n_dead_tup > 1000 + 0.2 * c.reltuples END AS untidy,
        s.n_mod_since_analyze > 1000 + 0.5 * c.reltuples AND s.schemaname = current_schema() AS changed
      FROM pg_class c JOIN pg_stat_all_tables s ON s.relid = c.oid
      WHERE ${embedded} OR c.oid = 'waiting_deliveries'::regclass
    ) t WHERE untidy OR changed`);
  for (const { name, untidy, changed } of tables) {
    if (untidy) await db.$executeRaw(constantSql(`VACUUM (SKIP_LOCKED, FREEZE ${embedded}) ${name}`));
    if (!changed) continue;
    await db.$transaction(async (tx) => {
      // The usual sample of 30,000 rows takes over a second there.
      if (embedded) await tx.$executeRaw(sql`SET LOCAL default_statistics_target = 20`);
      await tx.$executeRaw(constantSql(`ANALYZE (SKIP_LOCKED) ${name}`));
    });
  }
}

/** Nothing can connect to these to freeze them, so their age alone would one day stop all writes. */
async function dropTemplates(db: Database): Promise<void> {
  const others = await db.$queryRaw<{ name: string; isTemplate: boolean }[]>(sql`
    SELECT datname::text AS name, datistemplate AS "isTemplate" FROM pg_database
    WHERE datname IN ('template0', 'template1') AND datname <> current_database()`);
  for (const { name, isTemplate } of others) {
    if (isTemplate) await db.$executeRaw(constantSql(`ALTER DATABASE ${name} IS_TEMPLATE false`));
    await db.$executeRaw(constantSql(`DROP DATABASE ${name}`));
  }
}

/** Whatever `max_wal_size` says, the write-ahead log grows until something asks for a checkpoint. */
async function checkpoint(db: Database): Promise<void> {
  const { bytes } = await queryOne<{ bytes: number }>(
    db,
    sql`SELECT (pg_current_wal_lsn() - redo_lsn)::float8 AS bytes FROM pg_control_checkpoint()`,
  );
  if (bytes > CHECKPOINT_BYTES) await db.$executeRaw(sql`CHECKPOINT`);
}

/** Each statement gives the connection back, so other work runs between them. */
export async function vacuumBusyTables({ db, settings }: Service): Promise<boolean> {
  const embedded = !settings.databaseUrl;
  // Before the checkpoint, after which the first change to each page copies it into the log.
  await vacuumTables(db, embedded);
  if (embedded) {
    await checkpoint(db);
    await dropTemplates(db);
  }
  return false;
}
