import { randomBytes } from "node:crypto";
import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { tryLock } from "fs-native-extensions";
import { FolderInUseError, StartError } from "@/lib/platform/settings";
import { syncFolder } from "./fsync";

/** Takes the folder for this process. The kernel holds the lock, so a crash leaves none behind. */
export function lockDataFolder(folder: string): () => void {
  let lock: number;
  try {
    const firstMade = mkdirSync(folder, { recursive: true });
    for (let made = folder; firstMade && made.length >= firstMade.length; made = dirname(made))
      syncFolder(dirname(made));
    chmodSync(folder, 0o700);
    lock = openSync(join(folder, "lock"), "a", 0o600);
  } catch (error) {
    throw new StartError(`TELM_DATA_DIR can't be used: ${(error as Error).message}`);
  }
  if (!tryLock(lock)) {
    closeSync(lock);
    throw new FolderInUseError(
      `Another Telm Webhooks process is using ${folder}. Stop it, or set another TELM_DATA_DIR.`,
    );
  }
  return () => closeSync(lock);
}

/** The key kept in the data folder under `name`, made on first use. */
export function generatedKey(folder: string, name: string): string {
  const file = join(folder, name);
  if (!existsSync(file)) {
    writeFileSync(`${file}.new`, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
    syncFolder(folder);
  }
  return readFileSync(file, "utf8").trim();
}
