import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { generateSecret } from "../../lib/protocol/signature.ts";
import { startInngest } from "../../tests/support/inngest.ts";
import { freePort } from "../../tests/support/ports.js";
import { createStorage } from "../../tests/support/storage.ts";
import { publisher } from "../load.js";

async function startRedis(stops) {
  const port = await freePort();
  const redis = spawn("redis-server", ["--port", port, "--bind", "127.0.0.1", "--save", ""]);
  stops.push(() => redis.kill());
  await Promise.race([once(redis.stdout, "data"), once(redis, "exit")]);
  return { REDIS_PORT: port };
}

/** Runs `measure` on a reference, which takes the product's place: `ceiling`, `queue` or `plain-inngest`. */
export async function withReference(name, serverUrl, measure) {
  const stops = [];
  const [port, env] = [await freePort(), { SECRET: generateSecret() }];
  const url = `http://127.0.0.1:${port}`;
  const reference = {
    publish: publisher(url),
    async connect(sink) {
      sink.secrets.set("/0", env.SECRET);
      const child = fork(new URL(`${name}.js`, import.meta.url), {
        env: { ...process.env, ...env, PORT: port, SINK_URL: sink.url },
      });
      stops.unshift(() => child.kill("SIGKILL") && once(child, "exit"));
      await once(child, "message");
      if (name === "plain-inngest") await fetch(`${url}/api/inngest`, { method: "PUT" });
      return [-1];
    },
    // Not waiting for its last writes favours the reference.
    logged: async () => {},
  };
  try {
    if (name === "queue") {
      const storage = await createStorage(serverUrl);
      stops.push(storage.remove);
      Object.assign(env, storage.env, await startRedis(stops));
    } else if (name === "plain-inngest") {
      const inngest = await startInngest();
      stops.push(inngest.close);
      Object.assign(env, inngest.env);
    }
    return await measure(reference);
  } finally {
    await reference.publish.close();
    for (const stop of stops) await stop();
  }
}
