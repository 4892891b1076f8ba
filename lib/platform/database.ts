import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { Prisma, PrismaClient } from "./generated/client";
import type { Logger } from "./logger";
import { createWatchdog } from "./watchdog";

export type Database = PrismaClient;

/** The database, or a transaction on it. The embedded database has one connection, so code inside a transaction must use nothing else. */
export type Queryable = Prisma.TransactionClient;

// Build a statement with `sql` and pass it whole. Prisma's own template tags don't recognise fragments made by
// Next.js's copy of this module.
export type Sql = Prisma.Sql;
export const { sql, empty: noSql, join: joinSql, raw: constantSql } = Prisma;

const SESSION_SETTINGS = [
  // Prisma's adapter sends and reads times with no offset.
  "SET TimeZone = 'UTC'",
  // Prisma's queries name this schema, so migrations and raw statements must not find one named after the user first.
  "SET search_path = public",
  // Prisma leaves the level to the server, and the queue's statements count on seeing each other's commits.
  "SET default_transaction_isolation = 'read committed'",
  // A 202 promises that the event is on disk, whatever the server's default is.
  "SET synchronous_commit = on",
  // Compiling takes longer than any statement here runs.
  "SET jit = off",
  // The queue grows from nothing to thousands of rows between one ANALYZE and the next, and a plan made
  // for the empty table would scan the full one.
  "SET enable_seqscan = off",
  "SET random_page_cost = 1.1",
].join(";");

export function createPool(config: pg.PoolConfig, log: Logger): pg.Pool {
  const pool = new pg.Pool({
    ...config,
    async onConnect(client: pg.ClientBase): Promise<void> {
      await watch?.(client);
      await client.query(SESSION_SETTINGS);
    },
  });
  const watch = config.connectionString ? createWatchdog(pool) : undefined;
  // Prisma returns a connection to the pool even if ending its transaction failed, and the next caller's write would
  // then be acknowledged without a commit.
  pool.on("release", (error, client) => {
    if (!error && client.getTransactionStatus() !== "I") void (client as pg.ClientBase as pg.Client).end();
  });
  pool.on("error", (error) => log.warn({ err: error }, "An idle database connection was lost"));
  return pool;
}

export function serverConnection(url: string): pg.PoolConfig {
  return {
    connectionString: url,
    application_name: "telm-webhooks",
    max: 10,
    connectionTimeoutMillis: 10_000,
    idleTimeoutMillis: 300_000,
    keepAlive: true,
  };
}

export function createClient(pool: pg.Pool): Database {
  return new PrismaClient({
    adapter: new PrismaPg(pool),
    // The other formats quote the call's arguments.
    errorFormat: "minimal",
    transactionOptions: { maxWait: 15_000, timeout: 30_000 },
  });
}

export async function databaseNow(db: Queryable): Promise<Date> {
  return (await queryOne<{ now: Date }>(db, sql`SELECT clock_timestamp() AS now`)).now;
}

/** For a statement that always gives exactly one row. */
export async function queryOne<Row>(db: Queryable, statement: Sql): Promise<Row> {
  const [row] = await db.$queryRaw<Row[]>(statement);
  if (!row) throw new Error("A statement that always gives a row gave none.");
  return row;
}
