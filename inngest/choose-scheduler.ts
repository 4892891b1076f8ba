import { TimerScheduler } from "@/lib/delivery/timer";
import type { Scheduler, Service } from "@/lib/platform/service";
import type { Settings } from "@/lib/platform/settings";
import { upkeepRound } from "@/lib/upkeep/chores";
import { readInngestSettings } from "./settings";

/**
 * Inngest if its settings are present, else the built-in timer. `ownsServer` is false under plain Next.js, where the
 * process may be frozen between requests.
 */
export async function chooseScheduler(
  settings: Settings,
  ownsServer: boolean,
): Promise<(service: Service) => Scheduler> {
  const inngest = readInngestSettings(process.env, settings, ownsServer);
  if (!inngest) return (service) => new TimerScheduler(service, upkeepRound);
  const { InngestScheduler } = await import("./scheduler");
  return (service) => new InngestScheduler(service, inngest, ownsServer);
}
