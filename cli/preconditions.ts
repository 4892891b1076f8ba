// What the commands that work on an installation's database check before they open it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { FolderInUseError, type Settings, StartError } from "@/lib/platform/settings";

/** Run from the wrong folder, a command would otherwise make an empty installation and work on that. */
export function requireInstallation({ databaseUrl, dataDir }: Settings): void {
  if (databaseUrl || existsSync(join(dataDir, "postgres"))) return;
  throw new StartError(`${dataDir} holds no installation. Set TELM_DATA_DIR or DATABASE_URL as the service has it.`);
}

export function explainBusyFolder(error: unknown): never {
  if (!(error instanceof FolderInUseError)) throw error;
  throw new StartError(
    "The service is running, and only one process can open its embedded database. Stop the service, run this again, then start it: waiting deliveries carry on. With a PostgreSQL server there is no need to stop.",
  );
}
