import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Caller } from "@/lib/accounts/access";
import { callerOf } from "@/lib/accounts/authenticate";
import { firstOperator } from "@/lib/accounts/first-operator";
import { saveGroup } from "@/lib/accounts/groups";
import { createKey } from "@/lib/accounts/keys";
import { hashPassword } from "@/lib/accounts/passwords";
import { createEndpoint } from "@/lib/endpoints/save";
import type { Service } from "@/lib/platform/service";
import { readSettings } from "@/lib/platform/settings";
import { openInstallation } from "../open";
import { type ServeOptions, serve } from "../serve";
import { GROUPS } from "./made-up";
import { RECEIVERS, startReceivers } from "./receivers";
import { runTraffic } from "./traffic";

const EMAIL = "demo@example.com";

/** The settings that belong to a real installation, whose database, scheduler, mail and bot the demo must never touch. */
const IGNORED = /^(DATABASE_URL$|INNGEST_(?!BIN$)|SMTP_|TELEGRAM_|TELM_(?!HOST$|LOG_LEVEL$))/;

function applyDemoSettings(folder: string): void {
  // Emptied rather than deleted, since Next.js fills in what is missing from .env again.
  for (const name of Object.keys(process.env)) if (IGNORED.test(name)) process.env[name] = "";
  Object.assign(process.env, {
    TELM_DATA_DIR: folder,
    TELM_ALLOW_NETWORKS: "127.0.0.1/32",
    // A delivery to the dead receiver uses all its attempts in about a minute.
    TELM_RETRY_SCHEDULE: "2s,5s,10s,15s,30s",
    TELM_TIMEOUT: "5s",
  });
}

async function furnish(service: Service, password: string): Promise<{ caller: Caller; key: string }> {
  const { id } = await firstOperator(service.db);
  const account = { email: EMAIL, name: "Demo operator", passwordHash: await hashPassword(password) };
  const caller = callerOf(await service.db.user.update({ where: { id }, data: account }));
  for (const group of GROUPS) await saveGroup(service, caller, group.id, { title: group.title });
  const origin = await startReceivers();
  for (const { path, endpoint } of RECEIVERS.toReversed()) {
    await createEndpoint(service, caller, { url: origin + path, ...endpoint });
  }
  return { caller, key: (await createKey(service, caller, id, { name: "Demo" })).key };
}

/** Runs the product on a throwaway database, with an account, groups, receivers and live made-up traffic. */
export async function demo(options: ServeOptions): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "telm-demo-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const stopping = new AbortController();
  // Every story that is under way waits on it.
  setMaxListeners(0, stopping.signal);
  let isServing = false;
  // A signal that nothing listens for would end the process with no "exit" event, and leave the folder behind.
  const stop = (): void => (isServing ? stopping.abort() : process.exit(0));
  process
    .on("SIGINT", stop)
    .on("SIGTERM", stop)
    .on("SIGHUP", () => process.exit(0));
  applyDemoSettings(folder);

  // Before serving, so that the installation is never unclaimed and prints no set-up link.
  const password = randomBytes(6).toString("hex");
  const unserved = await openInstallation(readSettings(process.env));
  const { caller, key } = await furnish(unserved, password);
  await unserved.close();

  const service = await serve(options);
  isServing = true;
  const lines = [
    `This is a demo with made-up traffic. Sign in at ${service.settings.publicUrl}/sign-in`,
    `  E-mail:    ${EMAIL}`,
    `  Password:  ${password}`,
    `  API key:   ${key}`,
    "",
    "One receiver is healthy, one is flaky, and one is dead and will be disabled in about a minute.",
    "Ctrl+C stops the demo and removes its data.",
  ];
  console.log(`${lines.join("\n")}\n`);
  await runTraffic(service, caller, stopping.signal);
}
