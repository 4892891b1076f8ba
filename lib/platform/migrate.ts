// Prisma's migration engine is a separate download, so its folder is applied here, and recorded as it would record it.
import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type pg from "pg";
import { StartError } from "./settings";
import { liftDeadlines } from "./watchdog";

/** The advisory lock that `prisma migrate deploy` takes. */
const MIGRATION_LOCK = 72_707_369;
const OLDEST_SERVER = 150_000;

const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

async function checkServer(client: pg.PoolClient): Promise<void> {
  const { rows } = await client.query(
    "SELECT current_setting('server_version_num')::int AS version, current_setting('server_encoding') AS encoding",
  );
  if (rows[0].version < OLDEST_SERVER) throw new StartError("DATABASE_URL must name PostgreSQL 15 or later.");
  if (!["UTF8", "SQL_ASCII"].includes(rows[0].encoding)) {
    throw new StartError(`DATABASE_URL names a ${rows[0].encoding} database, which can't hold every text. Use UTF8.`);
  }
}

async function applyMigration(client: pg.PoolClient, folder: string, name: string): Promise<void> {
  const script = await readFile(join(folder, name, "migration.sql"), "utf8");
  await client.query(script);
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, now(), 1)`,
    [randomUUID(), createHash("sha256").update(script).digest("hex"), name],
  );
}

async function requireEmpty(client: pg.PoolClient): Promise<void> {
  const { rowCount } = await client.query(
    "SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename <> '_prisma_migrations'",
  );
  if (!rowCount) return;
  throw new StartError(
    "This database is not empty, and a restore overwrites nothing. Set TELM_DATA_DIR to a new folder or DATABASE_URL to a new database, and restore before the service first starts there.",
  );
}

/** Its rows are loaded between its own migrations and the later ones, which so upgrade them like any others. */
interface Backup {
  migrations: string[];
  load(client: pg.PoolClient): Promise<void>;
}

/** Applies what is missing in one transaction, so a crash or a second instance never sees half of it. */
export async function migrate(pool: pg.Pool, folder: string, backup?: Backup): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  const known = entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
  const client = await pool.connect().catch((error: NodeJS.ErrnoException) => {
    throw new StartError(`The database in DATABASE_URL can't be reached: ${error.message || error.code}`);
  });
  // A lost connection fails the statement that is waiting on it, which says so.
  client.on("error", () => {});
  try {
    await checkServer(client);
    await client.query("BEGIN");
    await liftDeadlines(client);
    await client.query(`SELECT pg_advisory_xact_lock(${MIGRATION_LOCK}); ${CREATE_LEDGER}`);
    const { rows } = await client.query("SELECT migration_name FROM _prisma_migrations WHERE finished_at IS NOT NULL");
    const applied: string[] = rows.map((row) => row.migration_name);
    if (backup) await requireEmpty(client);
    const present = backup?.migrations ?? applied;
    const unknown = present.find((name) => !known.includes(name));
    if (unknown) {
      const source = backup ? "backup" : "database";
      throw new StartError(`The ${source} was written by a newer Telm Webhooks (migration ${unknown}). Upgrade first.`);
    }
    if (backup) {
      for (const name of present.toSorted()) await applyMigration(client, folder, name);
      await backup.load(client);
    }
    for (const name of known.filter((name) => !present.includes(name))) await applyMigration(client, folder, name);
    await client.query("COMMIT");
  } finally {
    // Closing it rolls back whatever was not committed.
    client.release(true);
  }
}
