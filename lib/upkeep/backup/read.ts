import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type pg from "pg";
import { StartError } from "@/lib/platform/settings";
import { CHECKPOINT_BYTES } from "@/lib/upkeep/vacuum";
import { type Header, header, heading, listTables, type Table } from "./format";

const BATCH_CHARACTERS = 1024 * 1024;

function unreadable(file: string, cause: string): StartError {
  return new StartError(`${file} can't be read as a Telm Webhooks backup: ${cause}`);
}

/** `readline` would also break a line at U+2028, which JSON leaves as it is, and would read ahead without limit. */
async function* readLines(file: string): AsyncGenerator<string> {
  let rest = "";
  try {
    // A failure at either stage comes out of the loop, so the callback has nothing to do.
    for await (const chunk of pipeline(createReadStream(file), createGunzip(), () => {}).setEncoding("utf8")) {
      const lines = (chunk as string).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      yield* lines;
    }
  } catch (error) {
    throw unreadable(file, (error as Error).message);
  }
}

export async function readBackupHeader(file: string): Promise<Header> {
  for await (const line of readLines(file)) {
    if (line.startsWith('{"format":"telm-webhooks backup 1"')) return header.parse(JSON.parse(line));
    break;
  }
  throw unreadable(file, "it is some other file, or a newer version wrote it");
}

/** The statement is built from the database's own names, never from the file's. */
function insertStatement(tables: Table[], tableName: string, columnNames: string[]): string {
  const table = tables.find(({ name }) => name === tableName);
  if (!table || columnNames.some((name) => !table.columns.some((column) => column.name === name))) {
    throw new StartError(`The backup's table ${tableName} doesn't match the one that its migrations make.`);
  }
  const columns = table.columns.filter(({ name }) => columnNames.includes(name));
  return `
    INSERT INTO ${table.name} (${columns.map(({ name }) => name).join()}) OVERRIDING SYSTEM VALUE
    SELECT ${columns.map(({ name, type }) => `(r ->> ${columnNames.indexOf(name)})::${type}`).join()}
    FROM jsonb_array_elements($1::jsonb) r`;
}

/** Lets tables be filled in any order. The function that it gives puts the constraints back, which checks every row. */
async function suspendConstraints(client: pg.ClientBase, tables: Table[]): Promise<() => Promise<unknown>> {
  const { rows: keys } = await client.query(`
    SELECT conrelid::regclass::text AS owner, quote_ident(conname) AS name, pg_get_constraintdef(oid) AS definition
    FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`);
  const triggers = (verb: string): string[] => tables.map(({ name }) => `ALTER TABLE ${name} ${verb} TRIGGER USER`);
  const drops = keys.map(({ owner, name }) => `ALTER TABLE ${owner} DROP CONSTRAINT ${name}`);
  const adds = keys.map(({ owner, name, definition }) => `ALTER TABLE ${owner} ADD CONSTRAINT ${name} ${definition}`);
  await client.query([...drops, ...triggers("DISABLE")].join(";"));
  return () => client.query([...adds, ...triggers("ENABLE")].join(";"));
}

/** Fills tables that the backup's own migrations have just made, inside the transaction that made them. */
export async function loadBackup(client: pg.ClientBase, file: string, embedded: boolean): Promise<void> {
  const tables = await listTables(client);
  // A migration may have put in a first row, which the backup has too.
  await client.query(`TRUNCATE ${tables.map(({ name }) => name).join()}`);
  const resumeConstraints = await suspendConstraints(client, tables);
  const batch = { statement: "", rows: [] as string[], characters: 0, sinceCheckpoint: 0 };

  async function flush(): Promise<void> {
    if (batch.rows.length > 0) await client.query(batch.statement, [`[${batch.rows.splice(0).join()}]`]);
    batch.sinceCheckpoint += batch.characters;
    batch.characters = 0;
    if (!embedded || batch.sinceCheckpoint < CHECKPOINT_BYTES) return;
    batch.sinceCheckpoint = 0;
    await client.query("CHECKPOINT");
  }

  let ended = false;
  for await (const line of readLines(file)) {
    if (line.startsWith("[")) {
      batch.rows.push(line);
      batch.characters += line.length;
      if (batch.characters > BATCH_CHARACTERS) await flush();
    } else if (!line.startsWith('{"format"')) {
      await flush();
      const next = heading.parse(JSON.parse(line));
      ended = "sequences" in next;
      if ("table" in next) batch.statement = insertStatement(tables, next.table, next.columns);
      else for (const { name, value } of next.sequences) await client.query("SELECT setval($1, $2)", [name, value]);
    }
  }
  if (!ended) throw unreadable(file, "it was cut short");
  await resumeConstraints();
  await client.query(`ANALYZE ${tables.map(({ name }) => name).join()}`);
}
