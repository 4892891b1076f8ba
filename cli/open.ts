import { chooseScheduler } from "@/inngest/choose-scheduler";
import { openService, type Service, type Storage, serverStorage } from "@/lib/platform/service";
import type { Settings } from "@/lib/platform/settings";
import { PACKAGE_ROOT } from "./package-root";

export async function openStorage(settings: Settings): Promise<Storage> {
  if (settings.databaseUrl) return serverStorage(settings);
  // Loaded only when used, because its file lock is a native module that not every platform has.
  const { embeddedStorage } = await import("@/lib/platform/embedded/storage");
  return embeddedStorage(settings, PACKAGE_ROOT);
}

/** Opens the installation that the settings name. Its scheduler is not started. */
export async function openInstallation(settings: Settings): Promise<Service> {
  const createScheduler = await chooseScheduler(settings, true);
  return openService({
    settings,
    storage: await openStorage(settings),
    packageRoot: PACKAGE_ROOT,
    createScheduler,
  });
}
