import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { startLocalInngest } from "../../cli/local-inngest";
import { freePort } from "./ports.js";

/** Set by `npm run test:inngest`: every service then gets an Inngest server of its own. */
export const ON_INNGEST = process.env.TEST_SCHEDULER === "inngest";

/** The real server named by INNGEST_BIN. Each start is on the same port, with the same keys. */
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
    /** Its queue is in memory, and is lost either way. Its database has the registered functions and past runs. */
    async start({ keepDatabase = false } = {}) {
      if (!keepDatabase) rmSync(root, { recursive: true });
      server = await startLocalInngest(root, env);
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

/** Starts a call whose body never ends, so a reply proves that the service didn't wait for all of it. */
export async function replyToUnfinishedCall(origin, method, headers, sent) {
  const upload = request(`${origin}/api/inngest`, { method, headers });
  upload.on("error", () => {}).write(sent);
  const problem = await json((await once(upload, "response"))[0]);
  upload.destroy();
  return problem;
}
