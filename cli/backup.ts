import { once } from "node:events";
import { createWriteStream, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type pg from "pg";
import { createPool } from "@/lib/platform/database";
import { createLogger } from "@/lib/platform/logger";
import { migrate } from "@/lib/platform/migrate";
import { readSettings, type Settings, StartError } from "@/lib/platform/settings";
import { Vault } from "@/lib/platform/vault";
import { loadBackup, readBackupHeader } from "@/lib/upkeep/backup/read";
import { KEY_NOTE, writeBackup } from "@/lib/upkeep/backup/write";
import { openStorage } from "./open";
import { PACKAGE_ROOT } from "./package-root";
import { explainBusyFolder, requireInstallation } from "./preconditions";

/** Opens the database as it is. A backup taken before an upgrade must not migrate it. */
async function withPool<Result>(settings: Settings, work: (pool: pg.Pool) => Promise<Result>): Promise<Result> {
  const storage = await openStorage(settings).catch(explainBusyFolder);
  const pool = createPool(storage.connection, createLogger(settings.logLevel));
  try {
    return await work(pool);
  } finally {
    await pool.end();
    await storage.close?.();
  }
}

function keyFile({ dataDir }: Settings): string {
  return join(dataDir, "encryption-key");
}

export async function backup(file: string): Promise<void> {
  const settings = readSettings(process.env);
  if (existsSync(file)) throw new StartError(`${file} exists already. Name a new file.`);
  requireInstallation(settings);
  // Renamed once it is whole, so that a failed backup can't pass for one.
  const partial = `${file}.partial`;
  const rows = await withPool(settings, async (pool) => {
    let client: pg.PoolClient | undefined;
    try {
      // A lost connection fails the statement that is waiting on it, which says so.
      client = (await pool.connect()).on("error", () => {});
      const destination = createWriteStream(partial, { mode: 0o600, flush: true });
      await once(destination, "open");
      return await writeBackup(client, destination);
    } catch (error) {
      rmSync(partial, { force: true });
      throw new StartError(`No backup was made: ${(error as Error).message || (error as NodeJS.ErrnoException).code}`);
    } finally {
      client?.release(true);
    }
  });
  renameSync(partial, file);
  const keyPlace = settings.encryptionKey ? "TELM_ENCRYPTION_KEY" : keyFile(settings);
  console.log(`Wrote ${rows} rows to ${file}.\n${KEY_NOTE} It is in ${keyPlace}: keep a copy apart from the backup.`);
}

export async function restore(file: string): Promise<void> {
  const settings = readSettings(process.env);
  const { keyFingerprint, migrations } = await readBackupHeader(file);
  const key =
    settings.encryptionKey ?? (existsSync(keyFile(settings)) && readFileSync(keyFile(settings), "utf8").trim());
  if (!key || new Vault(key).fingerprint !== keyFingerprint) {
    throw new StartError(
      "Restoring needs the encryption key that this backup was made with. Set TELM_ENCRYPTION_KEY to it. A generated one is in the old data folder's file `encryption-key`.",
    );
  }
  await withPool(settings, (pool) =>
    migrate(pool, join(PACKAGE_ROOT, "prisma", "migrations"), {
      migrations,
      load: (client) => loadBackup(client, file, !settings.databaseUrl),
    }),
  );
  console.log(`Restored ${file}. Stop the old installation, then start this one with the same encryption key.`);
}
