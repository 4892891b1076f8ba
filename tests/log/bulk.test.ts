import { expect, test } from "vitest";
import { createAdmin, createEndpoint, createGroup, joined, verdict } from "../support/fixtures";
import { receiverForTest, scene, serviceForFile } from "../support/scene";

const service = serviceForFile({ env: { TELM_RETRY_SCHEDULE: "1ms" } });

async function finished(api, id) {
  await expect.poll(async () => (await api.get(`/jobs/${id}`)).finished_at).not.toBeNull();
  return api.get(`/jobs/${id}`);
}

test("a bulk replay counts first, then queues each failed delivery once, though it fails again meanwhile", async () => {
  const { api, groupId, receiver, publish, settled, deliveries } = await scene(service, { answer: 200 });
  await publish();
  await settled("succeeded");
  receiver.answer = 500;
  await publish(600);
  await settled("failed", 600);
  expect(await api.post("/deliveries/replay", { group_id: groupId, dry_run: true })).toEqual({
    count: 600,
    job_id: null,
  });
  expect(await deliveries("status=pending")).toEqual([]);

  const { count, job_id: jobId } = await api.post("/deliveries/replay", { group_id: groupId });
  expect(count).toBe(600);
  expect(await finished(api, jobId)).toMatchObject({ total: 600, queued: 600 });
  await settled("failed", 600);
  expect(new Set((await deliveries("status=failed")).map((row) => row.attempt_count))).toEqual(new Set([4]));
  expect((await (await createAdmin(service)).call("GET", `/jobs/${jobId}`)).status).toBe(404);
});

test("a selection is replayed whatever its status, and only by its owner", async () => {
  const { api, groupId, receiver, publish, settled, deliveries } = await scene(service);
  await publish(3);
  await settled("succeeded", 3);
  const ids = (await deliveries()).slice(0, 2).map(({ id }) => id);
  expect((await (await createAdmin(service, [groupId])).post("/deliveries/replay", { ids })).count).toBe(0);
  expect((await api.call("POST", "/deliveries/replay", { ids: ["x"] })).json.errors[0].path).toBe("ids.0");
  expect((await api.call("POST", "/deliveries/replay", { ids: [] })).status).toBeGreaterThanOrEqual(400);

  expect((await api.post("/deliveries/replay", { ids })).count).toBe(2);
  await expect
    .poll(() =>
      receiver.requests
        .slice(3)
        .map(({ json }) => json.id)
        .sort(),
    )
    .toEqual([...ids].sort());
});

test("missed events go once each, even if asked for twice at once, and only those that the owner may see", async () => {
  const [mine, lost, foreign] = [await createGroup(service), await createGroup(service), await createGroup(service)];
  const [admin, receiver] = [await createAdmin(service, [mine, lost]), await receiverForTest()];
  const left = { ...joined(mine), type: "user.left" };
  const past = Array.from({ length: 700 }, (_, index) => joined(mine, index));
  await service.operator.post("/events", [...past, left, joined(lost), joined(foreign)]);
  await service.operator.delete(`/groups/${lost}/admins/${admin.id}`);
  const endpoint = await createEndpoint(admin, { url: receiver.url, events: ["user.joined"] });
  await service.operator.post("/events", joined(mine, 700));
  const send = (body) => admin.post(`/endpoints/${endpoint.id}/send-missed`, body);

  expect(await send({ dry_run: true })).toEqual({ count: 700, job_id: null });
  expect((await send({ since: endpoint.created_at, dry_run: true })).count).toBe(0);
  const started = (await Promise.all([send(), send(), send()])).filter(({ job_id: id }) => id);
  const jobs = await Promise.all(started.map(({ job_id: id }) => finished(admin, id)));
  expect(jobs.reduce((sum, { queued }) => sum + queued, 0)).toBe(700);
  await expect.poll(async () => (await admin.get("/deliveries?status=succeeded&limit=1000")).data.length).toBe(701);
  expect(receiver.requests.map(({ json }) => json.data.user.id).sort((a, b) => a - b)).toEqual([...Array(701).keys()]);

  await admin.patch(`/endpoints/${endpoint.id}`, { events: ["user.joined", "user.left"] });
  expect((await send()).count).toBe(1);
  await expect.poll(() => receiver.requests.at(-1).json.type).toBe("user.left");
  expect((await service.operator.call("POST", `/endpoints/${endpoint.id}/send-missed`)).status).toBe(404);
});

test("an export has every matching delivery, with text that a spreadsheet won't run and bodies as they were sent", async () => {
  const { api, groupId, endpoint, receiver, publish, settled } = await scene(service);
  await publish(600);
  const user = { id: 7, first_name: "+cmd", username: "a;=2" };
  await api.post("/verdicts", verdict(groupId, { user, message: { id: 1, text: ' =1+1,"Иван"\nx' }, decision: {} }));
  await settled("succeeded", 601);
  const download = (query) => api.call("GET", `/deliveries/export?endpoint_id=${endpoint.id}&${query}`);

  const csv = await download("");
  expect(csv.headers.get("content-disposition")).toBe('attachment; filename="deliveries.csv"');
  const records = csv.text.trimEnd().split("\r\n");
  expect(records).toHaveLength(602);
  expect(records[0]).toMatch(/^id,endpoint_id,/);
  expect(records[1]).toContain(`,false,${groupId},Gophers,7,'+cmd,"a;=2","' =1+1,""Иван""\nx",succeeded,1,`);

  const lines = (await download("format=jsonl")).text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const bodies = (list, idOf) => Object.fromEntries(list.map((item) => [idOf(item), item.body]));
  expect(lines).toHaveLength(601);
  expect(bodies(lines, ({ id }) => id)).toEqual(bodies(receiver.requests, ({ json }) => json.id));
  expect((await download("format=jsonl&status=failed")).text).toBe("");
  expect((await download("format=xls")).json.errors[0].path).toBe("format");
});
