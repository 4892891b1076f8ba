import { expect, test } from "vitest";
import { createAdmin, createEndpoint, createGroup, joined } from "../support/fixtures";
import { receiverForTest, serviceForFile } from "../support/scene";

const service = serviceForFile();

test("the first steps tick themselves off, and a failed ping ticks nothing", async () => {
  const [admin, group, receiver] = [await createAdmin(service), await createGroup(service), await receiverForTest(500)];
  const taken = async () =>
    Object.entries((await admin.get("/attention")).first_steps).flatMap(([step, done]) => (done ? step : []));
  expect(await taken()).toEqual([]);
  const { id } = await createEndpoint(admin, { url: receiver.url });
  await admin.post(`/endpoints/${id}/test`);
  expect(await taken()).toEqual(["endpoint"]);
  receiver.answer = 200;
  await admin.post(`/endpoints/${id}/test`);
  await service.operator.put(`/groups/${group}/admins/${admin.id}`);
  expect(await taken()).toEqual(["group", "endpoint", "ping"]);
  await service.operator.post("/events", joined(group));
  await expect.poll(taken).toContain("event");
  expect((await admin.get("/attention")).data).toEqual([]);
});

test("a failing endpoint comes before a paused one, and its lost deliveries need attention until replayed", async () => {
  const group = await createGroup(service);
  const [admin, receiver] = [await createAdmin(service, [group]), await receiverForTest(500)];
  const failing = await createEndpoint(admin, { url: receiver.url });
  const paused = await createEndpoint(admin, { kind: "inbox" });
  await admin.post(`/endpoints/${paused.id}/pause`);
  const concerns = async () => (await admin.get("/attention")).data;

  await service.operator.post("/events", joined(group));
  await expect.poll(concerns).toMatchObject([
    { endpoint_id: failing.id, kind: "failing", failed_deliveries: 1, error: "server_error" },
    { endpoint_id: paused.id, kind: "paused" },
  ]);
  receiver.answer = 200;
  await service.operator.post("/events", joined(group));
  await expect.poll(concerns).toMatchObject([{ kind: "failed_deliveries", failed_deliveries: 1 }, { kind: "paused" }]);
  await admin.post(`/endpoints/${failing.id}/replay`);
  await expect.poll(concerns).toMatchObject([{ kind: "paused" }]);
});
