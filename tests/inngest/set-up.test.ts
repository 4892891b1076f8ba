import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readInngestSettings } from "@/inngest/settings";
import { readSettings } from "@/lib/platform/settings";
import { replyToUnfinishedCall } from "../support/inngest";
import { receiverForTest, scene, serviceForTest } from "../support/scene";
import { CLI } from "../support/service";

const KEYS = { INNGEST_EVENT_KEY: "event-key", INNGEST_SIGNING_KEY: "abcdef0123456789" };
const read = (env, ownsServer = true) => readInngestSettings(env, readSettings(env), ownsServer);

test("Inngest is off without its settings, and INNGEST_DEV=0 is off", () => {
  for (const INNGEST_DEV of [undefined, "", "0", "false"]) expect(read({ INNGEST_DEV })).toBeUndefined();
  expect(read({ ...KEYS, INNGEST_DEV: "0" })).toMatchObject({ isDev: false, baseUrl: undefined });
  expect(read({ INNGEST_DEV: "1" })).toMatchObject({ isDev: true, baseUrl: "http://127.0.0.1:8288" });
  expect(read({ INNGEST_DEV: "http://localhost:9000" })).toMatchObject({
    isDev: true,
    baseUrl: "http://localhost:9000",
  });
});

test("half a configuration names what is missing", () => {
  expect(() => read({ INNGEST_EVENT_KEY: "key" })).toThrow(/^INNGEST_SIGNING_KEY must be set/);
  expect(() => read({ INNGEST_SIGNING_KEY: "ab" })).toThrow(/^INNGEST_EVENT_KEY must be set/);
  expect(() => read({ INNGEST_BASE_URL: "http://localhost:8288" })).toThrow(
    /^INNGEST_EVENT_KEY and INNGEST_SIGNING_KEY/,
  );
  expect(() => read({ INNGEST_DEV: "perhaps" })).toThrow(/^INNGEST_DEV/);
});

test("dev mode is refused wherever a stranger could call", () => {
  expect(() => read({ INNGEST_DEV: "1", TELM_HOST: "0.0.0.0" })).toThrow(/TELM_HOST is 0.0.0.0/);
  expect(() => read({ INNGEST_DEV: "1", TELM_PUBLIC_URL: "https://hooks.example.com" })).toThrow(/TELM_PUBLIC_URL/);
  expect(() => read({ INNGEST_DEV: "1" }, false)).toThrow(/plain Next.js/);
});

test.each([
  ["is missing", "./missing", /did not start:\n.*ENOENT[\s\S]*INNGEST_BIN/],
  ["ends in silence", "false", /did not start:\nIt ended with status 1[\s\S]*INNGEST_BIN/],
])("when the local server %s, the start says why it failed", (_case, binary, reason) => {
  const folder = mkdtempSync(join(tmpdir(), "telm-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const env = { INNGEST_BIN: binary, PATH: process.env.PATH };
  const { status, stderr } = spawnSync(process.execPath, [CLI, "serve", "--inngest"], {
    env,
    cwd: folder,
    encoding: "utf8",
  });
  expect(status).toBe(1);
  expect(stderr).toMatch(reason);
});

test.each(["SIGINT", "SIGKILL"])("a local server that is still starting does not outlive a %s", async (signal) => {
  const folder = mkdtempSync(join(tmpdir(), "telm-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  // The stand-in never becomes ready, and holds a connection for as long as it lives.
  const witness = createServer().listen(0, "127.0.0.1");
  await once(witness, "listening");
  onTestFinished(() => void witness.close());
  const standIn = join(folder, "inngest.cjs");
  const script = `require("node:net").connect(${witness.address().port}, "127.0.0.1").resume()`;
  writeFileSync(standIn, `#!${process.execPath}\n${script}`, { mode: 0o700 });

  const cli = spawn(process.execPath, [CLI, "serve", "--inngest"], { env: { INNGEST_BIN: standIn }, cwd: folder });
  const [connection] = await once(witness, "connection");
  onTestFinished(() => void connection.destroy());
  connection.resume();
  cli.kill(signal);
  await expect.poll(() => connection.closed).toBe(true);
});

test("with Inngest down the service takes events, keeps registering, refuses unsigned calls, and the timer can take over", async () => {
  const inngest = await receiverForTest(503);
  const env = { ...KEYS, INNGEST_BASE_URL: new URL(inngest.url).origin };
  const service = await serviceForTest({ env });
  const health = async () => (await (await fetch(`${service.url}/healthz`)).json()).scheduler;
  const registrations = () => inngest.requests.filter(({ url }) => url.startsWith("/fn/register"));
  expect(service.output).toMatch(/Scheduler: Inngest at .*not reachable/);
  expect(await health()).toEqual({ engine: "inngest", reachable: false });

  const { publish, settled, receiver } = await scene(service);
  await publish();
  inngest.answer = { status: 200, body: '{"ids":[],"status":200,"ok":true}' };
  await expect.poll(health).toEqual({ engine: "inngest", reachable: true });
  expect(registrations().length).toBeGreaterThan(1);
  expect(registrations().at(-1).json.url).toBe(`${service.url}/api/inngest`);

  const forged = `t=${Math.floor(Date.now() / 1000)}&s=${"0".repeat(64)}`;
  for (const method of ["GET", "PUT", "POST"]) {
    for (const headers of [{}, { "x-inngest-signature": forged }, { "x-inngest-sync-kind": "in_band" }]) {
      const body =
        method === "GET"
          ? undefined
          : JSON.stringify({ event: { name: "telm/deliveries.due", data: { endpoint: 1 } } });
      const response = await fetch(`${service.url}/api/inngest?fnId=telm-webhooks-deliver&stepId=step`, {
        method,
        headers,
        body,
      });
      expect([method, headers, response.status]).toEqual([method, headers, 401]);
    }
  }
  expect((await fetch(`${service.url}/api/inngest`, { method: "POST", body: "not JSON" })).status).toBe(401);
  expect(receiver.requests).toEqual([]);

  await service.stop();
  await service.start({ INNGEST_EVENT_KEY: "", INNGEST_SIGNING_KEY: "", INNGEST_BASE_URL: "" });
  expect((await settled("succeeded")).attempts).toMatchObject([{ engine: "timer" }]);
  expect((await fetch(`${service.url}/api/inngest`, { method: "PUT" })).status).toBe(404);
});

test("a call of over 8 MiB is refused before it has been read", async () => {
  const inngest = await receiverForTest(503);
  const { url } = await serviceForTest({ env: { ...KEYS, INNGEST_BASE_URL: new URL(inngest.url).origin } });
  const limit = 8 * 1024 * 1024;
  const refusal = { status: 413, code: "too_large" };
  for (const method of ["POST", "PUT"]) {
    expect(await replyToUnfinishedCall(url, method, { "content-length": limit + 1 }, "{")).toMatchObject(refusal);
    expect(await replyToUnfinishedCall(url, method, {}, "{".padEnd(limit + 1))).toMatchObject(refusal);
  }

  // One at the limit gets as far as the signature check, whether or not it declares its length.
  const largest = "{}".padEnd(limit);
  for (const body of [largest, new Blob([largest]).stream()]) {
    expect((await fetch(`${url}/api/inngest`, { method: "POST", body, duplex: "half" })).status).toBe(401);
  }
});
