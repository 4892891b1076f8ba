import { join } from "node:path";
import type { Storage } from "@/lib/platform/service";
import type { Settings } from "@/lib/platform/settings";
import { startEmbeddedDatabase } from "./connection";
import { generatedKey, lockDataFolder } from "./data-folder";

export async function embeddedStorage({ dataDir, encryptionKey }: Settings, packageRoot: string): Promise<Storage> {
  const unlock = lockDataFolder(dataDir);
  const database = await startEmbeddedDatabase(
    join(packageRoot, "dist", "database-worker.js"),
    join(dataDir, "postgres"),
  );
  return {
    connection: database.connection,
    encryptionKey: encryptionKey ?? generatedKey(dataDir, "encryption-key"),
    async close(): Promise<void> {
      await database.close();
      unlock();
    },
  };
}
