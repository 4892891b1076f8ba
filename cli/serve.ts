import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { isIPv6 } from "node:net";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { getRequestListener } from "@hono/node-server";
import { createSetupLink } from "@/lib/accounts/links";
import { createApi } from "@/lib/api/app";
import { expireAllLeases } from "@/lib/delivery/leases";
import { endJournalWaits } from "@/lib/events/journal-wait";
import { VERSION } from "@/lib/platform/product";
import type { Service } from "@/lib/platform/service";
import { readSettings, type Settings, StartError } from "@/lib/platform/settings";
import { sharedService } from "@/lib/platform/shared-service";
import { startPolling } from "@/lib/telegram/poller";
import { startLocalInngest } from "./local-inngest";
import { openInstallation } from "./open";
import { loadPages } from "./pages";

/** Next.js has routes for these too, for hosts that run it alone. Going round it is several times faster. */
const API_PATH = /^\/(api\/v1|api\/inngest|healthz|metrics)(\/|\?|$)/;

/** Beyond an attempt's timeout, for recording its outcome. */
const SHUTDOWN_GRACE_MS = 10_000;

const WILDCARD_HOSTS = ["0.0.0.0", "::"];

export interface ServeOptions {
  dev?: boolean;
  apiOnly?: boolean;
  /** Starts an Inngest server beside the service, to schedule its deliveries. */
  inngest?: boolean;
}

async function listen(server: Server, { host, port }: Settings): Promise<void> {
  try {
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
  } catch (error) {
    throw new StartError(`Can't listen on TELM_HOST ${host} and PORT ${port}: ${(error as Error).message}`);
  }
}

async function describeScheduler({ scheduler }: Service): Promise<string> {
  const { engine, reachable } = await scheduler.state();
  if (engine === "timer") return "built-in timer";
  const where = process.env.INNGEST_BASE_URL ? ` at ${new URL(process.env.INNGEST_BASE_URL).origin}` : "";
  return `Inngest${where}, ${reachable ? "reachable" : "not reachable yet: deliveries wait until it is"}`;
}

async function printBanner(service: Service): Promise<void> {
  const { publicUrl, databaseUrl, dataDir } = service.settings;
  const setupLink = await createSetupLink(service);
  const lines = [
    `Telm Webhooks ${VERSION} is ready at ${publicUrl}`,
    `  Database:  ${databaseUrl ? "PostgreSQL server" : `embedded, in ${dataDir}`}`,
    `  Scheduler: ${await describeScheduler(service)}`,
    ...(setupLink ? ["", "Open this one-time link to create the operator's account:", `  ${setupLink}`] : []),
  ];
  console.log(`\n${lines.join("\n")}\n`);
}

async function shutDown(server: Server, service: Service, pollingStopped: Promise<void> | undefined): Promise<void> {
  service.log.info("Stopping: finishing what is in flight");
  endJournalWaits(service);
  const closed = once(server.close(), "close");
  // Keep-alive connections that were busy at that moment would otherwise stay open.
  setInterval(() => server.closeIdleConnections(), 50);
  const drained = Promise.all([closed, pollingStopped, service.scheduler.stop()]).then(() => service.close());
  await Promise.race([drained, setTimeout(service.settings.timeoutMs + SHUTDOWN_GRACE_MS)]);
}

/** Resolves once the service is ready. `afterStop` runs after a signal has shut it down, just before the process ends. */
export async function serve(
  { dev = false, apiOnly = false, inngest = false }: ServeOptions,
  afterStop?: () => void,
): Promise<Service> {
  const settings = readSettings(process.env);
  // Where memory is plentiful V8 lets the heap grow to four times what is in use, which a long export soon reaches.
  setFlagsFromString("--heap-growing-percent=50");
  if (inngest) {
    const { env } = await startLocalInngest(settings.dataDir);
    const host = WILDCARD_HOSTS.includes(settings.host) ? "127.0.0.1" : settings.host;
    const origin = `http://${isIPv6(host) ? `[${host}]` : host}:${settings.port}`;
    Object.assign(process.env, env, { INNGEST_DEV: "0", INNGEST_SERVE_ORIGIN: origin });
  }
  // Longer than a proxy's usual minute, so that the proxy is the one to close an idle connection.
  const server = createServer({ keepAliveTimeout: 65_000 });
  const opening = sharedService(() => openInstallation(settings));
  const [service, pages] = await Promise.all([opening, apiOnly ? undefined : loadPages(server, settings, dev)]);
  if (!settings.databaseUrl) await expireAllLeases(service.db);

  const api: RequestListener = getRequestListener(createApi(service).fetch, { overrideGlobalObjects: false });
  server.on("request", (request, response) =>
    (pages && !API_PATH.test(request.url ?? "") ? pages : api)(request, response),
  );
  await listen(server, settings);
  service.scheduler.start();
  const polling = startPolling(service);

  // The listeners stay, because npm passes on a Ctrl+C that the terminal has already delivered.
  const signalled = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  void signalled.then(async () => {
    await shutDown(server, service, polling?.stop());
    afterStop?.();
    process.exit(0);
  });
  await printBanner(service);
  return service;
}
