import { expect, test } from "vitest";
import { scene, serviceForFile } from "../support/scene";

const service = serviceForFile();

const noticesOf = async ({ api, endpoint }) =>
  (await api.get("/notices")).data
    .flatMap((notice) => (notice.endpoint_id === endpoint.id ? notice.kind : []))
    .reverse();

test("a paused endpoint holds its events, takes pings, and gets the backlog oldest first", async () => {
  const { api, endpoint, receiver, publish, settled } = await scene(service, { rate_limit: 10 });
  expect((await api.post(`/endpoints/${endpoint.id}/pause`)).status).toBe("paused");
  await publish(3);
  expect((await settled("held", 3)).next_attempt_at).toBeNull();
  expect((await api.post(`/endpoints/${endpoint.id}/test`)).ok).toBe(true);
  expect(receiver.requests).toHaveLength(1);

  expect((await api.post(`/endpoints/${endpoint.id}/enable`)).status).toBe("enabled");
  await settled("succeeded", 4);
  expect(receiver.requests.slice(1).map(({ json }) => json.data.user.id)).toEqual([1, 2, 3]);
});

test("a cancelled backlog is never sent, however many slices it takes, and can still be replayed", async () => {
  const { api, endpoint, receiver, publish, settled } = await scene(service);
  await api.post(`/endpoints/${endpoint.id}/pause`);
  await publish(900);
  await api.post(`/endpoints/${endpoint.id}/enable`, { backlog: "cancel" });
  await publish();
  await settled("cancelled", 900);
  await settled("succeeded");
  expect(receiver.requests).toHaveLength(1);

  expect(await api.post(`/endpoints/${endpoint.id}/replay`, { status: "cancelled" })).toEqual({ count: 900 });
  await settled("succeeded", 901);
  expect(receiver.requests).toHaveLength(901);
});

test("a dead receiver is disabled with one notice, and enabling sends what failed and what was held", async () => {
  const here = await scene(service, { answer: 503 });
  const { api, endpoint, receiver, publish, settled } = here;
  await publish(1);
  await settled("failed");
  expect((await api.get(`/endpoints/${endpoint.id}`)).status).toBe("enabled");
  await publish(5);
  await expect.poll(async () => (await api.get(`/endpoints/${endpoint.id}`)).status).toBe("disabled");
  await publish(3);
  await settled("held", 8);
  expect(await noticesOf(here)).toEqual(["endpoint.failing", "endpoint.disabled"]);

  receiver.answer = 200;
  await api.post(`/endpoints/${endpoint.id}/enable`);
  await settled("succeeded", 9);
  expect(await noticesOf(here)).toEqual(["endpoint.failing", "endpoint.disabled", "endpoint.recovered"]);
  expect((await api.get(`/endpoints/${endpoint.id}`)).health).toMatchObject({
    consecutive_failures: 0,
    failing_since: null,
  });
});

test("a raid during a short outage disables nothing", async () => {
  const answer = ({ headers }) => (Number(headers["x-telm-attempt"]) < 6 ? 500 : 200);
  const here = await scene(service, { answer });
  await here.publish(50);
  await here.settled("succeeded", 50);
  expect(await noticesOf(here)).not.toContain("endpoint.disabled");
});

test("an endpoint that has succeeded lately is not disabled", async () => {
  const here = await scene(service);
  await here.publish();
  await here.settled("succeeded");
  here.receiver.answer = 500;
  await here.publish(10);
  await here.settled("failed", 10);
  expect((await here.api.get(`/endpoints/${here.endpoint.id}`)).status).toBe("enabled");
  expect(await noticesOf(here)).toEqual(["endpoint.failing"]);
});

test("failed pings are not retried and don't count", async () => {
  const { api, endpoint, receiver, settled } = await scene(service, { answer: 500 });
  for (let ping = 0; ping < 21; ping++) await api.post(`/endpoints/${endpoint.id}/test`);
  await settled("failed", 21);
  expect(receiver.requests).toHaveLength(21);
  expect(await api.get(`/endpoints/${endpoint.id}`)).toMatchObject({
    status: "enabled",
    health: { consecutive_failures: 0 },
  });
});
