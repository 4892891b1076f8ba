import ipaddr from "ipaddr.js";
import { z } from "zod";
import { type Environment, httpUrl, readVariables, type Settings, StartError } from "@/lib/platform/settings";

const environment = z.object({
  INNGEST_EVENT_KEY: z.string().optional(),
  INNGEST_SIGNING_KEY: z.string().optional(),
  INNGEST_BASE_URL: httpUrl.optional(),
  INNGEST_SERVE_ORIGIN: httpUrl.optional(),
  INNGEST_DEV: z.union([z.stringbool(), httpUrl], "must be 1, 0 or the dev server's URL").default(false),
});

const DEV_SERVER = "http://127.0.0.1:8288";

export interface InngestSettings {
  /** Dev mode has no signatures. */
  isDev: boolean;
  eventKey: string | undefined;
  signingKey: string | undefined;
  /** Absent for Inngest Cloud. */
  baseUrl: string | undefined;
  /** Where Inngest reaches this service. */
  serveOrigin: string;
}

function isLoopback(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  return address === "localhost" || (ipaddr.isValid(address) && ipaddr.process(address).range() === "loopback");
}

function checkDevMode({ host, publicUrl }: Settings, ownsServer: boolean): void {
  const refuse = (reason: string): never => {
    throw new StartError(
      `INNGEST_DEV turns signatures off, so it needs a service that only this machine can reach, but ${reason}. Use INNGEST_EVENT_KEY and INNGEST_SIGNING_KEY instead.`,
    );
  };
  if (!ownsServer) refuse("under plain Next.js the service can't tell where it listens");
  if (!isLoopback(host)) refuse(`TELM_HOST is ${host}`);
  if (!isLoopback(new URL(publicUrl).hostname)) refuse(`TELM_PUBLIC_URL is ${publicUrl}`);
}

/** Gives nothing when Inngest isn't configured, and stops the start when it is half configured. */
export function readInngestSettings(
  env: Environment,
  settings: Settings,
  ownsServer: boolean,
): InngestSettings | undefined {
  const { INNGEST_DEV: dev, ...given } = readVariables(environment, env);
  if (dev) checkDevMode(settings, ownsServer);
  else {
    const present = Object.entries(given).flatMap(([name, value]) => (value ? name : []));
    if (present.length === 0) return undefined;
    const missing = ["INNGEST_EVENT_KEY", "INNGEST_SIGNING_KEY"].filter((name) => !present.includes(name));
    if (missing.length > 0) {
      throw new StartError(
        `${missing.join(" and ")} must be set too: with ${present.join(" and ")} alone, Inngest is half configured.`,
      );
    }
  }
  return {
    isDev: Boolean(dev),
    eventKey: given.INNGEST_EVENT_KEY,
    signingKey: given.INNGEST_SIGNING_KEY,
    baseUrl: given.INNGEST_BASE_URL ?? (dev === true ? DEV_SERVER : dev || undefined),
    serveOrigin: given.INNGEST_SERVE_ORIGIN ?? settings.publicUrl,
  };
}
