import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { createAdmin, createEndpoint, createGroup, joined } from "../support/fixtures";
import { expectRefusal } from "../support/refusal";
import { receiverForTest, serviceForFile } from "../support/scene";

// Long, so that a retry goes only when a test replays it.
const service = serviceForFile({ env: { TELM_RETRY_SCHEDULE: "1h" } });

async function stage(answer = 200) {
  const [a, b, receiver] = await Promise.all([createGroup(service), createGroup(service), receiverForTest(answer)]);
  const admin = await createAdmin(service, [a, b]);
  return {
    a,
    b,
    admin,
    receiver,
    endpointAt: (name, fields = {}) => createEndpoint(admin, { url: `${receiver.url}?${name}`, ...fields }),
    publish: (...events) => service.operator.post("/events", events),
    log: async (query = "") => (await admin.get(`/deliveries?${query}`)).data,
    received: () => receiver.requests.map(({ url, json }) => `${url.split("?")[1]} ${json.data.user.id}`).sort(),
  };
}

test("an event goes to each endpoint that wants its type, has it in scope, and whose owner has its group", async () => {
  const { a, b, admin, endpointAt, publish, log, received } = await stage();
  await endpointAt("all");
  await endpointAt("only-a", { group_ids: [a] });
  await endpointAt("leavers", { events: ["user.left"], group_ids: null });
  const [later, foreign] = [await createGroup(service), await createGroup(service)];
  await service.operator.put(`/groups/${later}/admins/${admin.id}`);

  await publish(joined(a, 1), joined(b, 2), joined(later, 3), joined(foreign, 4), joined(b, 5, { type: "user.left" }));
  expect(await log()).toHaveLength(6);
  await expect.poll(received).toEqual(["all 1", "all 2", "all 3", "all 5", "leavers 5", "only-a 1"]);
  expect((await admin.get("/journal")).data.map(({ data }) => data.user.id)).toEqual([1, 2, 3, 5]);
});

test("losing a group ends its retries, replays and log, never widens a scope, and regaining it revives nothing", async () => {
  const { a, b, admin, receiver, endpointAt, publish, log, received } = await stage(500);
  const [all, onlyA] = [await endpointAt("all"), await endpointAt("only-a", { group_ids: [a] })];
  await publish(joined(a, 1));
  await expect.poll(log).toMatchObject([{ attempt_count: 1 }, { attempt_count: 1 }]);
  const [lost] = await log();

  await service.operator.delete(`/groups/${a}/admins/${admin.id}`);
  receiver.answer = 200;
  expect(await log()).toEqual([]);
  expect((await admin.get("/journal")).data).toEqual([]);
  expectRefusal(await admin.call("GET", `/deliveries/${lost.id}`), 404);
  expectRefusal(await admin.call("POST", `/deliveries/${lost.id}/replay`), 404);
  for (const status of ["pending", "cancelled"]) {
    expect(await admin.post(`/endpoints/${all.id}/replay`, { status })).toEqual({ count: 0 });
  }
  await publish(joined(a, 2), joined(b, 3));
  await expect.poll(log).toMatchObject([{ endpoint_id: all.id, status: "succeeded" }]);
  expect((await admin.get(`/endpoints/${onlyA.id}`)).group_ids).not.toBeNull();

  await service.operator.put(`/groups/${a}/admins/${admin.id}`);
  expect(await log(`group_id=${a}`)).toMatchObject([{ status: "cancelled" }, { status: "cancelled" }]);
  expect(received()).toEqual(["all 1", "all 3", "only-a 1"]);
});

test("a replay tries a waiting delivery now, with the endpoint's URL and secret as they are", async () => {
  const { a, admin, receiver, endpointAt, publish, log, received } = await stage(500);
  const { id } = await endpointAt("old");
  await publish(joined(a, 1));
  await expect.poll(log).toMatchObject([{ attempt_count: 1 }]);
  const [waiting] = await log();
  const delayMs = Date.parse(waiting.next_attempt_at) - Date.parse(waiting.last_attempt_at);
  expect(Math.abs(delayMs - 3_600_000)).toBeLessThan(360_000);

  await admin.patch(`/endpoints/${id}`, { url: `${receiver.url}?new` });
  const { secret } = await admin.post(`/endpoints/${id}/rotate-secret`, { activate_in_seconds: 0 });
  await admin.post(`/deliveries/${waiting.id}/replay`);
  await expect.poll(log).toMatchObject([{ status: "failed", attempt_count: 2 }]);
  expect(received()).toEqual(["new 1", "old 1"]);
  const [first, second] = receiver.requests;
  expect(new Webhook(secret).verify(second.body, second.headers)).toEqual(first.json);

  expect(await admin.post(`/endpoints/${id}/replay`, { dry_run: true })).toEqual({ count: 1 });
  expect(await log()).toMatchObject([{ status: "failed" }]);
  await admin.post(`/endpoints/${id}/replay`);
  await expect.poll(log).toMatchObject([{ status: "pending", attempt_count: 3 }]);
});
