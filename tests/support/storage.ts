import { randomBytes } from "node:crypto";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";

export const ENCRYPTION_KEY = "test-encryption-key-0123456789abcdef";
export const ON_SERVER = Boolean(process.env.TEST_DATABASE_URL);

export async function runSql(url, statement, values = []) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(statement, values)).rows;
  } finally {
    await client.end();
  }
}

/** A new database, as the settings that name it: on the server in TEST_DATABASE_URL if there is one, else embedded. */
export async function createStorage(serverUrl = process.env.TEST_DATABASE_URL) {
  if (serverUrl) {
    const name = `telm_test_${randomBytes(6).toString("hex")}`;
    await runSql(serverUrl, `CREATE DATABASE ${name} ENCODING 'UTF8' TEMPLATE template0`);
    // Far from UTC, so that code which assumes UTC fails here.
    await runSql(serverUrl, `ALTER DATABASE ${name} SET TimeZone = 'Asia/Kuala_Lumpur'`);
    return {
      env: { DATABASE_URL: Object.assign(new URL(serverUrl), { pathname: name }).href },
      remove: () => runSql(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`),
    };
  }
  const folder = mkdtempSync(join(tmpdir(), "telm-test-"));
  if (process.env.TEST_TEMPLATE_DIR) cpSync(process.env.TEST_TEMPLATE_DIR, folder, { recursive: true });
  return { env: { TELM_DATA_DIR: folder }, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
