import { expect, test } from "vitest";
import { createAdmin, createEndpoint, createGroup, joined, verdict } from "../support/fixtures";
import { receiverForTest, serviceForFile } from "../support/scene";

const service = serviceForFile();
const RANGES = { "1h": 60, "24h": 24, "7d": 28, "30d": 30 };
const sum = (counts) => counts.reduce((total, count) => total + count, 0);
const joins = (groupId, count) => Array.from({ length: count }, (_, index) => joined(groupId, index + 1));

async function adminWithEndpoint(answer = 200) {
  const groups = [await createGroup(service, "First"), await createGroup(service, "Second")];
  const admin = await createAdmin(service, groups);
  const receiver = await receiverForTest(answer);
  const endpoint = await createEndpoint(admin, { url: receiver.url });
  const attemptsReach = (expected) =>
    expect.poll(async () => (await admin.get("/statistics")).attempts).toMatchObject(expected);
  return { groups, admin, receiver, endpoint, attemptsReach };
}

test("an account with no traffic gets zeros, and no rate or delay", async () => {
  const { admin, endpoint } = await adminWithEndpoint();
  expect(await admin.get("/statistics")).toMatchObject({
    range: "24h",
    attempts: { succeeded: 0, failed: 0, success_rate: null },
    delay: { median_ms: null, p95_ms: null },
    events: { total: 0, by_group: [], active_groups: 0 },
  });
  const zeros = Array(24).fill(0);
  expect((await admin.get("/statistics/endpoints")).data).toEqual([
    { endpoint_id: endpoint.id, succeeded: zeros, failed: zeros },
  ]);
  const refused = await admin.call("GET", "/statistics?range=1y");
  expect(refused.json.errors[0].path).toBe("range");
});

test("attempts and events are counted in every range, and pings and samples in none", async () => {
  const failsOnce = ({ headers, json }) =>
    json.type === "user.banned" && headers["x-telm-attempt"] === "1" ? 500 : 200;
  const { groups, admin, endpoint, attemptsReach } = await adminWithEndpoint(failsOnce);
  await admin.post(`/endpoints/${endpoint.id}/test`);
  await admin.post(`/endpoints/${endpoint.id}/test`, { type: "user.banned" });
  await service.operator.post("/events", joins(groups[0], 4));
  await attemptsReach({ succeeded: 4 });
  await service.operator.post("/events", joins(groups[0], 1));
  await service.operator.post("/verdicts", verdict(groups[1]));
  await attemptsReach({ succeeded: 7 });

  for (const [range, buckets] of Object.entries(RANGES)) {
    const { attempts, series, events } = await admin.get(`/statistics?range=${range.toUpperCase()}`);
    expect(attempts).toEqual({ succeeded: 7, failed: 1, success_rate: 7 / 8 });
    expect(series).toHaveLength(buckets);
    expect(sum(series.slice(-2).map(({ succeeded }) => succeeded))).toBe(7);
    expect(events.by_type.filter(({ count }) => count > 0)).toEqual([
      { type: "spam.detected", count: 1 },
      { type: "user.banned", count: 1 },
      { type: "user.joined", count: 5 },
    ]);
    expect(events.by_group).toEqual([
      { group_id: groups[0], title: "First", count: 5 },
      { group_id: groups[1], title: "Second", count: 2 },
    ]);
  }
  const [hourly] = (await admin.get("/statistics/endpoints")).data;
  expect([sum(hourly.succeeded.slice(-2)), sum(hourly.failed.slice(-2))]).toEqual([7, 1]);
});

test("a lost group leaves every figure, and comes back with the group", async () => {
  const { groups, admin, attemptsReach } = await adminWithEndpoint();
  await service.operator.post("/events", [...joins(groups[0], 3), ...joins(groups[1], 2)]);
  await attemptsReach({ succeeded: 5 });

  const membership = `/groups/${groups[0]}/admins/${admin.id}`;
  for (const change of ["delete", "put", "delete"]) {
    await service.operator[change](membership);
    const count = change === "put" ? 5 : 2;
    for (const range of Object.keys(RANGES)) {
      const { attempts, events } = await admin.get(`/statistics?range=${range}`);
      expect([attempts.succeeded, events.total]).toEqual([count, count]);
    }
    expect(sum((await admin.get("/statistics/endpoints")).data[0].succeeded)).toBe(count);
  }
});

test("a backlog of several slices is counted once, however many readers ask meanwhile", async () => {
  const { groups, admin, attemptsReach } = await adminWithEndpoint();
  for (const groupId of [...groups, groups[0]]) {
    await Promise.all([service.operator.post("/events", joins(groupId, 800)), admin.get("/statistics")]);
  }
  await attemptsReach({ succeeded: 2400, failed: 0 });
  expect((await admin.get("/statistics")).events.total).toBe(2400);
});

test("replaying a success counts as an attempt and leaves the delay alone", async () => {
  const { groups, admin, attemptsReach } = await adminWithEndpoint();
  await service.operator.post("/events", joined(groups[0]));
  await attemptsReach({ succeeded: 1 });
  const { delay } = await admin.get("/statistics");
  const [{ id, created_at: storedAt }] = (await admin.get("/deliveries")).data;
  const [attempt] = (await admin.get(`/deliveries/${id}`)).attempts;
  const exact = Math.max(1, Date.parse(attempt.started_at) + attempt.duration_ms - Date.parse(storedAt));
  expect(Math.abs(delay.median_ms - exact)).toBeLessThanOrEqual(exact * 0.13 + 0.5);

  await admin.post(`/deliveries/${id}/replay`);
  await attemptsReach({ succeeded: 2 });
  expect((await admin.get("/statistics")).delay).toEqual(delay);
});
