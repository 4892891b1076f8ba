import { fileURLToPath } from "node:url";
import { afterAll, beforeAll } from "vitest";
import { TimerScheduler } from "../../lib/delivery/timer";
import { embeddedStorage } from "../../lib/platform/embedded/storage";
import { openService, serverStorage } from "../../lib/platform/service";
import { readSettings } from "../../lib/platform/settings";
import { upkeepRound } from "../../lib/upkeep/chores";
import { createStorage, ENCRYPTION_KEY } from "../support/storage";

const packageRoot = fileURLToPath(new URL("../..", import.meta.url));

/** A service in the test's own process with no scheduler running, so that a test decides when each chore runs. */
async function openInProcess(env) {
  const settings = readSettings({ TELM_ENCRYPTION_KEY: ENCRYPTION_KEY, ...env });
  const storage = settings.databaseUrl ? serverStorage(settings) : await embeddedStorage(settings, packageRoot);
  const createScheduler = (service) => new TimerScheduler(service, upkeepRound);
  return openService({ settings, storage, packageRoot, createScheduler });
}

export function inProcessForFile() {
  const shared = {};
  beforeAll(async () => {
    const storage = await createStorage();
    Object.assign(shared, await openInProcess(storage.env), { storage });
    shared.run = (statement) => shared.db.$executeRawUnsafe(statement);
    shared.column = async (query) =>
      (await shared.db.$queryRawUnsafe(query)).map((row) => Number(Object.values(row)[0]));
  });
  afterAll(async () => {
    await shared.close();
    await shared.storage.remove();
  });
  return shared;
}
