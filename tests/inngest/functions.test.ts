import { setTimeout as sleep } from "node:timers/promises";
import { InngestTestEngine } from "@inngest/test";
import { Inngest } from "inngest";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { DELIVERIES_DUE, UPKEEP_DUE } from "@/inngest/events";
import { createFunctions, TURNS_IN_A_RUN } from "@/inngest/functions";
import { RunRequests } from "@/inngest/run-requests";
import { MOST_WAITING_STEPS, Steps } from "@/inngest/steps";
import { callerOf } from "@/lib/accounts/authenticate";
import { firstOperator } from "@/lib/accounts/first-operator";
import { saveGroup } from "@/lib/accounts/groups";
import { createEndpoint } from "@/lib/endpoints/save";
import { enableEndpoint, pauseEndpoint } from "@/lib/endpoints/switch";
import { publishEvents } from "@/lib/events/publish";
import { embeddedStorage } from "@/lib/platform/embedded/storage";
import { toDocument } from "@/lib/platform/raw-json";
import { openService, serverStorage } from "@/lib/platform/service";
import { readSettings } from "@/lib/platform/settings";
import { joined } from "../support/fixtures";
import { startReceiver } from "../support/receiver";
import { receiverForTest } from "../support/scene";
import { createStorage, ENCRYPTION_KEY, ON_SERVER } from "../support/storage";

const RETRY_MS = 100;
const shared = { nextGroupId: -1 };

// The functions run in this process, on a real database. Inngest's event API is a receiver that keeps what it is sent.
beforeAll(async () => {
  const storage = await createStorage();
  const eventApi = await startReceiver({ status: 200, body: '{"ids":[],"status":200}' });
  const settings = readSettings({
    ...storage.env,
    TELM_ENCRYPTION_KEY: ENCRYPTION_KEY,
    TELM_ALLOW_NETWORKS: "127.0.0.0/8",
    TELM_TIMEOUT: "1m",
    TELM_RETRY_SCHEDULE: Array(5).fill(`${RETRY_MS}ms`).join(),
  });
  const client = new Inngest({ id: "test", isDev: true, baseUrl: new URL(eventApi.url).origin, checkpointing: false });
  const service = await openService({
    settings,
    storage: ON_SERVER ? serverStorage(settings) : await embeddedStorage(settings, process.cwd()),
    packageRoot: process.cwd(),
    createScheduler: () => ({ engine: "inngest", wake: async () => {}, wakeUpkeep: async () => {} }),
  });
  const requests = new RunRequests(service, client);
  const steps = new Steps(service, requests, false);
  const caller = callerOf(await firstOperator(service.db));
  Object.assign(shared, {
    storage,
    eventApi,
    client,
    service,
    requests,
    steps,
    caller,
    functions: createFunctions(client, steps),
  });
});

afterAll(async () => {
  await shared.steps.stop();
  await shared.service.close();
  await shared.eventApi.close();
  await shared.storage.remove();
});

async function endpointWith(answer, events, fields = {}) {
  const { service, caller } = shared;
  const groupId = shared.nextGroupId--;
  const receiver = await receiverForTest(answer);
  await saveGroup(service, caller, groupId, { title: "Gophers" });
  const { id } = await createEndpoint(service, caller, {
    url: receiver.url,
    events: ["user.joined"],
    group_ids: [groupId],
    ...fields,
  });
  onTestFinished(() => pauseEndpoint(service, caller, id));
  await publishEvents(
    service,
    caller,
    toDocument(Array.from({ length: events }, (_, index) => joined(groupId, index))),
  );
  const { serial } = await service.db.endpoint.findUnique({ where: { id } });
  const statuses = async () =>
    (await service.db.finishedDelivery.findMany({ where: { endpointSerial: serial } })).map(({ status }) => status);
  return { id, serial, receiver, statuses };
}

/** The test engine doesn't sleep, so each wait is stood in for by a real pause of about its length. */
async function run(fn, data, pauseMs = RETRY_MS) {
  const waits = Array.from({ length: TURNS_IN_A_RUN }, (_, turn) => ({
    id: `wait-${turn + 1}`,
    handler: () => sleep(pauseMs, null),
  }));
  const events = [{ name: fn.opts.triggers[0].event ?? "inngest/scheduled.timer", data, ts: Date.now() }];
  const { result, error, ctx } = await new InngestTestEngine({ function: fn, events, steps: waits }).execute();
  if (error) throw error;
  return { result, step: ctx.step, names: (tool) => ctx.step[tool].mock.calls.map(([{ name }]) => name) };
}

const sentEvents = () => shared.eventApi.requests.flatMap(({ json }) => json);

test("a batch that succeeds takes one step and no sleep", async () => {
  const { serial, receiver, statuses } = await endpointWith(200, 150);
  const { result, names } = await run(shared.functions.deliver, { endpoint: serial });
  expect(result).toEqual({ succeeded: 150, failed: 0 });
  expect([names("run"), names("sleepUntil")]).toEqual([["attempt 1"], []]);
  expect(await statuses()).toEqual(Array(150).fill("succeeded"));
  expect(receiver.requests).toHaveLength(150);
  expect(await shared.service.db.attempt.count({ where: { endpointSerial: serial, engine: "inngest" } })).toBe(150);
});

test("a run sleeps between attempts, through all six", async () => {
  const { serial, receiver, statuses } = await endpointWith(500, 1);
  const { result, step, names } = await run(shared.functions.deliver, { endpoint: serial });
  expect(result).toEqual({ succeeded: 0, failed: 6 });
  expect(names("run")).toEqual([1, 2, 3, 4, 5, 6].map((number) => `attempt ${number}`));
  expect(await statuses()).toEqual(["failed"]);
  // A retry that is already due when its step ends needs no sleep, which can happen on a busy machine.
  expect(step.sleepUntil).toHaveBeenCalled();
  for (const [{ id, name }, until] of step.sleepUntil.mock.calls) {
    const previous = receiver.requests[Number(id.replace("wait-", "")) - 2];
    expect(name).toBe("wait");
    expect(until - previous.at).toBeGreaterThanOrEqual(0.9 * RETRY_MS);
  }
});

test("a run that is repeated sends nothing finished again, and adds no seventh attempt", async () => {
  const { serial, receiver, statuses } = await endpointWith(({ json }) => (json.data.user.id === 0 ? 200 : 500), 2);
  await Promise.all([1, 2, 3].map(() => run(shared.functions.deliver, { endpoint: serial })));
  expect((await run(shared.functions.deliver, { endpoint: serial })).result).toEqual({ succeeded: 0, failed: 0 });
  expect((await statuses()).sort()).toEqual(["failed", "succeeded"]);
  expect(receiver.requests).toHaveLength(7);
});

test("a long run hands its appointments to a new one", async () => {
  const { serial } = await endpointWith(200, 0);
  const appointments = Array.from({ length: TURNS_IN_A_RUN + 2 }, (_, index) => ({
    at: Date.now() + 3_600_000 + index,
    attempt: 4,
  }));
  const { names } = await run(shared.functions.deliver, { endpoint: serial, appointments }, 0);
  expect(names("run")).toHaveLength(TURNS_IN_A_RUN);
  expect(sentEvents().findLast(({ name }) => name === DELIVERIES_DUE).data).toEqual({
    endpoint: serial,
    appointments: appointments.slice(-2),
  });
});

test("the sweep asks once for each overdue endpoint, by number alone", async () => {
  const { service, caller, functions } = shared;
  const [lost, paused] = [await endpointWith(200, 3), await endpointWith(200, 1)];
  await pauseEndpoint(service, caller, paused.id);
  await service.db.waitingDelivery.updateMany({ data: { dueAt: new Date(Date.now() - 60_000) } });
  shared.eventApi.requests.length = 0;

  expect((await run(functions.sweep, {})).result).toEqual({ overdueEndpoints: 1 });
  await shared.requests.deliveries([lost.serial]);
  expect(sentEvents().map(({ name, data }) => [name, data])).toEqual([
    [DELIVERIES_DUE, { endpoint: lost.serial }],
    [UPKEEP_DUE, {}],
  ]);
  expect((await run(functions.deliver, { endpoint: lost.serial })).result.succeeded).toBe(3);
});

test("the upkeep function finishes a job that takes several slices", async () => {
  const { service, caller, functions } = shared;
  const { id, statuses } = await endpointWith(200, 900);
  await pauseEndpoint(service, caller, id);
  await enableEndpoint(service, caller, id, { backlog: "cancel" });
  expect((await statuses()).length).toBeLessThan(900);
  await run(functions.upkeep, {});
  expect(await statuses()).toEqual(Array(900).fill("cancelled"));
});

test("steps that hang give their workers back, and lose neither a request nor a retry", async () => {
  const { service, caller, requests } = shared;
  const steps = new Steps(service, requests, true);
  onTestFinished(() => steps.stop());
  const groupId = shared.nextGroupId--;
  const hanging = await receiverForTest(() => {});
  await saveGroup(service, caller, groupId, { title: "Gophers" });
  const fields = { url: hanging.url, events: ["user.joined"], group_ids: [groupId] };
  for (let made = 0; made < 80; made++) await createEndpoint(service, caller, fields);
  await publishEvents(service, caller, toDocument(joined(groupId)));
  const serials = (await service.db.waitingDelivery.findMany({ where: { groupId } })).map((row) => row.endpointSerial);
  shared.eventApi.requests.length = 0;

  const ended = new Map();
  for (const serial of serials) void steps.attempt(serial, 1, 1).then((step) => ended.set(serial, step));
  await expect.poll(() => hanging.requests).toHaveLength(80);
  expect(ended.size).toBe(80 - MOST_WAITING_STEPS);

  // Each retry is either in its step's result or handed to a new run.
  hanging.server.closeAllConnections();
  const retried = () =>
    [
      ...[...ended].map(([endpoint, { appointments }]) => ({ endpoint, appointments })),
      ...sentEvents().map(({ data }) => data),
    ].flatMap(({ endpoint, appointments }) => (appointments?.[0]?.attempt === 2 ? endpoint : []));
  await expect.poll(() => retried().sort()).toEqual(serials.toSorted());
});
