import { chooseScheduler } from "@/inngest/choose-scheduler";
import { createSetupLink } from "@/lib/accounts/links";
import { openService, type Service, serverStorage } from "@/lib/platform/service";
import { readSettings, StartError } from "@/lib/platform/settings";
import { sharedService } from "@/lib/platform/shared-service";
import { startPolling } from "@/lib/telegram/poller";

/** Only a host that runs Next.js alone gets here. Under `npm start` the service is open already. */
export async function openForNext(): Promise<Service> {
  const settings = readSettings(process.env);
  const createScheduler = await chooseScheduler(settings, false);
  const service = await openService({
    settings,
    storage: serverStorage(settings),
    packageRoot: process.cwd(),
    createScheduler,
  });
  service.scheduler.start();
  startPolling(service);
  const setupLink = await createSetupLink(service);
  if (setupLink) console.log(`Open this one-time link to create the operator's account: ${setupLink}`);
  return service;
}

export async function openAtStart(): Promise<void> {
  try {
    await sharedService(openForNext);
  } catch (error) {
    // Next.js would log the error and go on serving.
    console.error(error instanceof StartError ? error.message : error);
    process.exit(1);
  }
}
