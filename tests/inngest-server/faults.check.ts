import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { apiClient } from "../support/api";
import { createAdmin, createEndpoint, createGroup, joined } from "../support/fixtures";
import { replyToUnfinishedCall, startInngest } from "../support/inngest";
import { freePort } from "../support/ports.js";
import { startPostgres } from "../support/postgres.js";
import { receiverForTest, scene, serviceForTest } from "../support/scene";
import { OPERATOR_KEY } from "../support/service";
import { createStorage, ENCRYPTION_KEY } from "../support/storage";

const UNDER_TWO_MINUTES = { timeout: 120_000, interval: 250 };
const shared = {};

beforeAll(async () => {
  shared.postgres = await startPostgres();
});
afterAll(() => shared.postgres.close());

const idsAt = (receiver) => receiver.requests.map(({ json }) => json.id);

/** A load balancer in front of the given ports. It keeps everything that passes through it. */
async function balancerForTest(ports) {
  const balancer = { ports, traffic: "", turn: 0 };
  const server = createServer((incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const port = balancer.ports[balancer.turn++ % balancer.ports.length];
    const forwarded = request({ host: "127.0.0.1", port, method, path, headers, agent: false }, (reply) => {
      reply.on("data", (chunk) => (balancer.traffic += chunk)).on("error", () => outgoing.destroy());
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    incoming.on("data", (chunk) => (balancer.traffic += chunk)).pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(balancer, { url: `http://127.0.0.1:${server.address().port}` });
}

async function inngestForTest() {
  const inngest = await startInngest();
  onTestFinished(() => inngest.close());
  return inngest;
}

test("events that are published while Inngest is down arrive once it is back", async () => {
  const service = await serviceForTest();
  const { publish, settled, receiver } = await scene(service);
  await service.inngest.stop();
  await publish(20);
  await expect.poll(async () => (await (await fetch(`${service.url}/healthz`)).json()).scheduler.reachable).toBe(false);
  expect(receiver.requests).toEqual([]);

  await service.inngest.start();
  expect((await settled("succeeded", 20)).attempts).toMatchObject([{ engine: "inngest" }]);
});

test.each([
  ["all its state", false],
  ["its queue but not its functions", true],
])("the sweep picks up waiting retries after Inngest loses %s", async (_lost, keepDatabase) => {
  const service = await serviceForTest({ env: { TELM_RETRY_SCHEDULE: "30s" } });
  const { publish, receiver, deliveries } = await scene(service, { answer: 500 });
  await publish(5);
  await expect
    .poll(async () => (await deliveries()).map((delivery) => delivery.attempt_count))
    .toEqual([1, 1, 1, 1, 1]);
  await service.inngest.stop();
  await service.inngest.start({ keepDatabase });
  receiver.answer = 200;
  await expect.poll(() => deliveries("status=succeeded"), UNDER_TWO_MINUTES).toHaveLength(5);
  expect(receiver.requests).toHaveLength(10);
});

test("waiting retries survive a change of engine in each direction", async () => {
  const service = await serviceForTest({ env: { TELM_RETRY_SCHEDULE: "5s,5s" } });
  const { publish, receiver, deliveries, settled } = await scene(service, {
    answer: ({ headers }) => (headers["x-telm-attempt"] === "3" ? 200 : 500),
  });
  await publish();
  await expect.poll(() => receiver.requests).toHaveLength(1);
  await service.stop();
  await service.start({ INNGEST_EVENT_KEY: "", INNGEST_SIGNING_KEY: "", INNGEST_BASE_URL: "" });
  await expect.poll(() => receiver.requests).toHaveLength(2);
  await service.stop();
  await service.inngest.stop();
  await service.inngest.start();
  await service.start(service.inngest.env);
  await expect.poll(() => deliveries("status=succeeded"), UNDER_TWO_MINUTES).toHaveLength(1);
  expect((await settled("succeeded")).attempts.map(({ engine }) => engine)).toEqual(["inngest", "timer", "inngest"]);
});

test("two instances share the work without duplicates, tell Inngest no secrets, and survive one being killed", async () => {
  const [inngest, storage] = [await inngestForTest(), await createStorage(shared.postgres.url)];
  const toInstances = await balancerForTest([]);
  const toInngest = await balancerForTest([new URL(inngest.env.INNGEST_BASE_URL).port]);
  const env = {
    ...storage.env,
    ...inngest.env,
    INNGEST_BASE_URL: toInngest.url,
    INNGEST_SERVE_ORIGIN: toInstances.url,
  };
  const [first, second] = await Promise.all([1, 2].map(() => serviceForTest({ env, withInngest: false })));
  toInstances.ports.push(first.env.PORT, second.env.PORT);

  const { groupId, endpoint, receiver, deliveries } = await scene(first, {
    answer: ({ headers, json }) => sleep(20, json.data.user.id === 0 && headers["x-telm-attempt"] === "1" ? 500 : 200),
  });
  const batch = Array.from({ length: 50 }, (_, id) =>
    joined(groupId, id, { data: { user: { id, username: "private_name" } } }),
  );
  const attemptsOf = async ({ url }) =>
    Number(
      /outcome="succeeded"} (\d+)/.exec(
        await (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${OPERATOR_KEY}` } })).text(),
      )[1],
    );
  let published = 0;
  while (published < 500 || (published < 5000 && !((await attemptsOf(first)) && (await attemptsOf(second))))) {
    await Promise.all([first, second].map(({ operator }) => operator.post("/events", batch)));
    published += 100;
    await sleep(200);
  }
  await expect.poll(() => deliveries("status=pending")).toEqual([]);
  expect(new Set(idsAt(receiver)).size).toBe(published);
  expect(receiver.requests).toHaveLength(published + published / 50);
  expect(Math.min(await attemptsOf(first), await attemptsOf(second))).toBeGreaterThan(0);

  expect(toInngest.traffic).toContain("telm/deliveries.due");
  // A step that is still open may have sent the retries already, ahead of the step that was planned for them.
  await expect.poll(() => toInstances.traffic).toContain("attempt 2");
  for (const secret of [endpoint.secret, receiver.url, "private_name", String(groupId)]) {
    expect(toInngest.traffic + toInstances.traffic).not.toContain(secret);
  }

  // Only the doomed instance takes steps, and it dies with 64 requests unanswered.
  await sleep(6000);
  toInstances.ports = [second.env.PORT];
  Object.assign(receiver, { requests: [], answer: () => {} });
  await first.operator.post("/events", [...batch, ...batch]);
  await expect.poll(() => receiver.requests).toHaveLength(64);
  await second.stop("SIGKILL");
  toInstances.ports = [first.env.PORT];
  receiver.answer = 200;
  await expect.poll(() => deliveries("status=pending"), UNDER_TWO_MINUTES).toEqual([]);
  expect(new Set(idsAt(receiver)).size).toBe(100);
  expect(await deliveries("status=failed")).toEqual([]);
});

test("a healthy endpoint is served while 150 others hang", { timeout: 420_000 }, async () => {
  const service = await serviceForTest({ env: { TELM_TIMEOUT: "3m" } });
  const [groupId, hanging] = [await createGroup(service), await receiverForTest(() => {})];
  for (const admin of [await createAdmin(service, [groupId]), await createAdmin(service, [groupId])]) {
    for (let made = 0; made < 75; made++) await createEndpoint(admin, { url: hanging.url });
  }
  const { publish, settled } = await scene(service);
  await service.operator.post("/events", joined(groupId));
  // Each is a run of its own, and a server that is short of CPU starts only a few runs a second.
  await expect.poll(() => hanging.requests, UNDER_TWO_MINUTES).toHaveLength(150);

  await publish(10);
  await settled("succeeded", 10);
  // None has timed out and been retried, so all of them were hanging meanwhile.
  expect(hanging.requests).toHaveLength(150);

  // Steps that ended early still get their retries.
  hanging.answer = 200;
  hanging.server.closeAllConnections();
  await expect.poll(() => hanging.requests, UNDER_TWO_MINUTES).toHaveLength(300);
});

test("it works under plain `next start`", async () => {
  const [inngest, storage, port] = [await inngestForTest(), await createStorage(shared.postgres.url), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const next = spawn(process.execPath, ["node_modules/next/dist/bin/next", "start", "-H", "127.0.0.1"], {
    stdio: "ignore",
    env: {
      ...storage.env,
      ...inngest.env,
      PORT: String(port),
      NEXT_TELEMETRY_DISABLED: "1",
      TELM_PUBLIC_URL: url,
      TELM_ENCRYPTION_KEY: ENCRYPTION_KEY,
      TELM_OPERATOR_KEY: OPERATOR_KEY,
      TELM_ALLOW_NETWORKS: "127.0.0.0/8",
      TELM_RETRY_SCHEDULE: "200ms",
    },
  });
  onTestFinished(() => next.kill("SIGKILL"));
  await expect
    .poll(async () => (await (await fetch(`${url}/healthz`)).json()).scheduler)
    .toEqual({ engine: "inngest", reachable: true });
  expect((await fetch(`${url}/sign-in`)).status).toBe(200);
  expect((await fetch(`${url}/api/inngest`, { method: "PUT" })).status).toBe(401);
  const oversized = 8 * 1024 * 1024 + 1;
  expect((await replyToUnfinishedCall(url, "POST", { "content-length": oversized }, "{")).status).toBe(413);
  expect((await replyToUnfinishedCall(url, "POST", {}, "{".padEnd(oversized))).status).toBe(413);

  const { api, endpoint, receiver, publish, settled } = await scene(
    { operator: apiClient(url, OPERATOR_KEY) },
    { answer: 500 },
  );
  await publish(3);
  expect((await settled("failed", 3)).attempts).toMatchObject([{ engine: "inngest" }, { engine: "inngest" }]);
  receiver.answer = 200;
  await api.post(`/endpoints/${endpoint.id}/replay`);
  await settled("succeeded", 3);
});
