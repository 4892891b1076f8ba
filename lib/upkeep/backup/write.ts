import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type pg from "pg";
import { StartError } from "@/lib/platform/settings";
import { liftDeadlines } from "@/lib/platform/watchdog";
import { type Header, type Heading, listTables, type Table } from "./format";

/** An event can be 256 KiB, so this is 50 MiB at worst. */
const FETCH_ROWS = 200;

export const KEY_NOTE = "Restoring needs the installation's encryption key, which is not in the backup.";

function line(value: Header | Heading): string {
  return `${JSON.stringify(value)}\n`;
}

async function readHeader(client: pg.ClientBase): Promise<Header> {
  const { rows } = await client.query(`
    SELECT key_fingerprint AS "keyFingerprint",
      ARRAY(SELECT migration_name::text FROM _prisma_migrations WHERE finished_at IS NOT NULL) AS migrations
    FROM installation`);
  return { format: "telm-webhooks backup 1", note: KEY_NOTE, ...rows[0] };
}

async function* readRows(client: pg.ClientBase, { name, columns }: Table): AsyncGenerator<string[]> {
  const values = columns.map((column) => `${column.name}::text`).join();
  await client.query(`DECLARE copying NO SCROLL CURSOR FOR SELECT to_json(ARRAY[${values}])::text AS row FROM ${name}`);
  for (;;) {
    const { rows } = await client.query<{ row: string }>(`FETCH ${FETCH_ROWS} FROM copying`);
    if (rows.length === 0) break;
    yield rows.map(({ row }) => row);
  }
  await client.query("CLOSE copying");
}

/** Streams one moment of the database, whatever is written meanwhile, and gives the number of rows. */
export async function writeBackup(client: pg.ClientBase, destination: Writable): Promise<number> {
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  await liftDeadlines(client);
  await client.query("SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3; SET LOCAL enable_seqscan = on");
  const tables = await listTables(client);
  if (!tables.some(({ name }) => name === "installation")) {
    throw new StartError("This database holds no Telm Webhooks installation.");
  }
  let count = 0;
  async function* lines(): AsyncGenerator<string> {
    yield line(await readHeader(client));
    for (const table of tables) {
      yield line({ table: table.name, columns: table.columns.map(({ name }) => name) });
      for await (const rows of readRows(client, table)) {
        count += rows.length;
        yield `${rows.join("\n")}\n`;
      }
    }
    // Sequences stand outside the snapshot, so these are at or past every value above.
    const { rows: sequences } = await client.query(`
      SELECT quote_ident(sequencename) AS name, last_value::text AS value FROM pg_sequences
      WHERE schemaname = current_schema() AND last_value IS NOT NULL`);
    yield line({ sequences });
  }
  await pipeline(lines, createGzip(), destination);
  await client.query("COMMIT");
  return count;
}
