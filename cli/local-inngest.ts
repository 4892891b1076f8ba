import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { StartError } from "@/lib/platform/settings";

const LOOPBACK = "127.0.0.1";
const USUAL_PORT = 8288;
/** Long enough for npx to download the server. */
const START_TIMEOUT_MS = 180_000;

const ALTERNATIVES = `Set INNGEST_BIN to an Inngest server that you have installed, or run \`npm start\`, which needs none.`;

export interface LocalInngest {
  /** The settings that put a service on this server. */
  env: { INNGEST_BASE_URL: string; INNGEST_EVENT_KEY: string; INNGEST_SIGNING_KEY: string };
  stop(): Promise<void>;
}

/** The preferred port if it is free, else any that is. */
async function freePort(preferred = 0): Promise<number> {
  const probe = createServer();
  try {
    await once(probe.listen(preferred, LOOPBACK), "listening");
  } catch {
    return freePort();
  }
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** A signal can end this process with no "exit" event, but it always closes the pipe that this shell is reading. */
function endWithThisProcess(server: ChildProcess): void {
  if (!server.pid) return;
  const guard = spawn("/bin/sh", ["-c", `read _; kill -s KILL -- -${server.pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Where there is no shell, only an orderly exit ends the server.
  guard.on("error", () => {});
  server.once("close", () => guard.kill());
}

/** Starts an Inngest server on loopback, with signatures on. `env` gives it the port and keys of an earlier one. */
export async function startLocalInngest(folder: string, env?: LocalInngest["env"]): Promise<LocalInngest> {
  env ??= {
    INNGEST_BASE_URL: `http://${LOOPBACK}:${await freePort(USUAL_PORT)}`,
    INNGEST_EVENT_KEY: randomBytes(32).toString("hex"),
    INNGEST_SIGNING_KEY: randomBytes(32).toString("hex"),
  };
  const { INNGEST_BASE_URL: url, ...keys } = env;
  const args = ["start", "--host", LOOPBACK, "--port", new URL(url).port, "--sqlite-dir", join(folder, "inngest")];
  for (const name of ["connect-gateway", "connect-gateway-grpc", "connect-executor-grpc"]) {
    args.push(`--${name}-port`, String(await freePort()));
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  const { INNGEST_BIN: binary, INNGEST_DEV: _dev, ...inherited } = process.env;
  // inngest-cli downloads the server in its install script, which is why it isn't a dependency.
  const [command, ...rest] = binary ? [binary] : ["npx", "--yes", "--ignore-scripts=false", "inngest-cli@1"];
  const server = spawn(command as string, [...rest, ...args], {
    env: { ...inherited, ...keys, DO_NOT_TRACK: "1", LOG_LEVEL: "warn" },
    // In a group of its own, so that it outlasts Ctrl+C until the service has drained, and ends together with npx.
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  endWithThisProcess(server);
  let lastOutput = "";
  for (const stream of [server.stdout, server.stderr]) {
    stream.on("data", (chunk: Buffer) => {
      lastOutput = (lastOutput + chunk).slice(-1500);
    });
  }
  let running = true;
  const ended = once(server, "close")
    .catch((error: Error) => {
      lastOutput = error.message;
    })
    .finally(() => {
      running = false;
    });
  // Postgres holds the truth, so nothing is gained by waiting for its queue to drain.
  const kill = (): void => {
    if (running && server.pid) process.kill(-server.pid, "SIGKILL");
  };
  process.once("exit", kill);
  const stop = async (): Promise<void> => {
    process.off("exit", kill);
    kill();
    await ended;
  };

  for (const deadline = Date.now() + START_TIMEOUT_MS; running && Date.now() < deadline; await sleep(50)) {
    if ((await fetch(`${url}/health`).catch(() => undefined))?.ok) return { env, stop };
  }
  const silentReason = running
    ? `It did not answer within ${START_TIMEOUT_MS / 1000} seconds.`
    : `It ended with ${server.signalCode ?? `status ${server.exitCode}`} and printed nothing.`;
  await stop();
  throw new StartError(
    `The Inngest server (${binary ?? "inngest-cli"}) did not start:\n${lastOutput.trim() || silentReason}\n\n${ALTERNATIVES}`,
  );
}
