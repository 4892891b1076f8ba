import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { apiClient } from "./api";
import { ON_INNGEST, startInngest } from "./inngest";
import { freePort } from "./ports";
import { createStorage, ENCRYPTION_KEY } from "./storage";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
export const OPERATOR_KEY = "test-operator-key-0123456789abcdef";

/**
 * Starts the built product as its own process, on a new database unless `env` names one.
 * The dashboard is left out unless `pages` is set, so that these tests need no Next.js build.
 * Optimising the embedded database's WebAssembly costs more than a short test gains, so it is off unless `longRunning`.
 */
export async function startService({ env = {}, pages = false, longRunning = false, withInngest = ON_INNGEST } = {}) {
  const args = [...(longRunning ? [] : ["--liftoff-only"]), CLI, "serve", ...(pages ? [] : ["--api-only"])];
  const storage = env.DATABASE_URL || env.TELM_DATA_DIR ? undefined : await createStorage();
  const port = await freePort();
  const inngest = withInngest ? await startInngest() : undefined;
  const url = `http://127.0.0.1:${port}`;
  let child: ReturnType<typeof spawn>;

  const service = {
    url,
    inngest,
    operator: apiClient(url, OPERATOR_KEY),
    /** Everything that it has printed. */
    output: "",
    env: {
      PATH: process.env.PATH,
      TZ: "America/St_Johns",
      PORT: String(port),
      TELM_PUBLIC_URL: url,
      TELM_OPERATOR_KEY: OPERATOR_KEY,
      TELM_ENCRYPTION_KEY: ENCRYPTION_KEY,
      TELM_ALLOW_NETWORKS: "127.0.0.0/8,::1/128",
      TELM_RETRY_SCHEDULE: "100ms,100ms,100ms,100ms,100ms",
      ...storage?.env,
      ...inngest?.env,
      ...env,
    },
    get pid() {
      return child.pid;
    },

    /** Starts it again on the same port and data. Rejects with its output if it refuses to start. */
    async start(changes = {}) {
      Object.assign(service.env, changes);
      // From another folder, so that a developer's .env is not read.
      child = spawn(process.execPath, args, { cwd: tmpdir(), env: service.env });
      const from = service.output.length;
      await new Promise((resolve, reject) => {
        let ready = false;
        const collect = (chunk) => {
          service.output += chunk;
          ready ||= service.output.includes("is ready at", from);
          if (ready) resolve(undefined);
        };
        child.stdout.setEncoding("utf8").on("data", collect);
        child.stderr.setEncoding("utf8").on("data", collect);
        child.on("close", (code) => reject(new Error(`Exited with ${code}: ${service.output.slice(from)}`)));
      });
    },

    /** Gives its exit code. */
    async stop(signal = "SIGTERM") {
      if (child.exitCode !== null || child.signalCode !== null) return child.exitCode;
      child.kill(signal);
      return (await once(child, "close"))[0];
    },

    /** Ends it and removes the database that was made for it. */
    async close() {
      await service.stop(storage ? "SIGKILL" : "SIGTERM");
      await storage?.remove();
      await inngest?.close();
    },
  };

  await service.start().catch(async (error) => {
    await storage?.remove();
    await inngest?.close();
    throw error;
  });
  return service;
}
