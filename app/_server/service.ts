import { connection } from "next/server";
import { TimerScheduler } from "@/lib/delivery/timer";
import { openService, type Service, serverStorage } from "@/lib/platform/service";
import { readSettings } from "@/lib/platform/settings";
import { sharedService } from "@/lib/platform/shared-service";
import { upkeepRound } from "@/lib/upkeep/chores";

/** Only a host that runs Next.js alone gets here. Under `npm start` the service is open already. */
async function openForNext(): Promise<Service> {
  const settings = readSettings(process.env);
  const service = await openService({
    settings,
    storage: serverStorage(settings),
    packageRoot: process.cwd(),
    createScheduler: (opened) => new TimerScheduler(opened, upkeepRound),
  });
  service.scheduler.start();
  return service;
}

export async function getService(): Promise<Service> {
  // A build has no database, so nothing that uses one may be rendered ahead of time.
  await connection();
  return sharedService(openForNext);
}
