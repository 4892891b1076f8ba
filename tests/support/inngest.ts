import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startLocalInngest } from "../../cli/local-inngest";
import { freePort } from "./ports.js";

/** Set by `npm run test:inngest`: every service then gets an Inngest server of its own. */
export const ON_INNGEST = process.env.TEST_SCHEDULER === "inngest";

/** The real server named by INNGEST_BIN. Each start has empty state, on the same port and with the same keys. */
export async function startInngest() {
  const root = mkdtempSync(join(tmpdir(), "telm-inngest-"));
  const env = {
    INNGEST_BASE_URL: `http://127.0.0.1:${await freePort()}`,
    INNGEST_EVENT_KEY: randomBytes(16).toString("hex"),
    INNGEST_SIGNING_KEY: randomBytes(16).toString("hex"),
  };
  let server: Awaited<ReturnType<typeof startLocalInngest>>;
  const inngest = {
    env,
    async start() {
      server = await startLocalInngest(mkdtempSync(join(root, "state-")), env);
    },
    stop: () => server.stop(),
    async close() {
      await server.stop();
      rmSync(root, { recursive: true, force: true });
    },
  };
  await inngest.start();
  return inngest;
}
