import { setTimeout } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { verify } from "@/lib/protocol/verify";
import { createAdmin, createEndpoint } from "../support/fixtures";
import { scene, serviceForFile } from "../support/scene";

const service = serviceForFile({ env: { TELM_TIMEOUT: "60s" } });

const statusOf = (check, refusal = 401) => {
  try {
    check();
    return 204;
  } catch {
    return refusal;
  }
};

/** `answer` is given each request and the endpoint's secret. Speed depends on the machine, so `grades` leaves it out. */
async function checkUp(answer) {
  const { api, receiver, endpoint, ...rest } = await scene(service);
  receiver.answer = (request) => answer(request, endpoint.secret);
  const run = () => api.call("POST", `/endpoints/${endpoint.id}/check-up`);
  const report = (await run()).json;
  const checks = Object.fromEntries(report.checks.map((check) => [check.name, check]));
  const grades = report.checks.slice(0, 5).map(({ grade }) => grade);
  return { ...rest, api, receiver, endpoint, run, report, checks, grades: grades.join(" ") };
}

test.each([
  ["our own check", ({ raw, headers }, secret) => statusOf(() => verify(raw, headers, secret))],
  ["Standard Webhooks", ({ body, headers }, secret) => statusOf(() => new Webhook(secret).verify(body, headers))],
])("a receiver that uses %s passes", async (_, answer) => {
  const { grades, receiver } = await checkUp(answer);
  expect(grades).toBe("pass pass pass pass pass");
  const [valid, , , duplicate] = receiver.requests;
  expect(duplicate.body).toBe(valid.body);
  expect(new Set(receiver.requests.map(({ json }) => json.id)).size).toBe(4);
  for (const { json, headers } of receiver.requests)
    expect([json.type, headers["x-telm-test"]]).toEqual(["ping", "true"]);
});

test("one that checks nothing is told that it accepts forged and stale requests", async () => {
  const { grades, report, checks } = await checkUp(() => 200);
  expect([report.grade, grades]).toEqual(["fail", "pass fail fail pass pass"]);
  expect(checks.forged).toMatchObject({ finding: expect.stringMatching(/^Accepts forged requests/), status_code: 200 });
  expect(checks.forged.fix).toContain("X-Telm-Signature");
});

test("one that serialises the JSON again fails on the awkward body", async () => {
  const { grades } = await checkUp(({ json, headers }, secret) =>
    statusOf(() => verify(JSON.stringify(json), headers, secret)),
  );
  expect(grades).toBe("pass pass pass pass fail");
});

test("refusing by a crash is a warning, and refusing a repeat is a failure", async () => {
  const { grades } = await checkUp(({ raw, headers }, secret) =>
    headers["x-telm-attempt"] === "2" ? 409 : statusOf(() => verify(raw, headers, secret), 500),
  );
  expect(grades).toBe("pass warn warn fail pass");
});

test("a rate limit is not taken for a refusal, and a slow answer is reported", async () => {
  let count = 0;
  const { grades, checks } = await checkUp(() => (count++ === 0 ? setTimeout(1100, 200) : 429));
  expect(grades).toBe("pass warn warn warn warn");
  expect(checks.speed).toMatchObject({ grade: "warn", finding: expect.stringContaining("slowly") });
});

test("one that refuses everything gets no credit, and no secret that it echoes is shown", async () => {
  const { grades, checks, receiver, endpoint } = await checkUp((_, secret) => ({
    status: 401,
    body: `Using ${secret}`,
  }));
  expect([grades, checks.speed.grade]).toEqual(["fail skipped skipped skipped skipped", "skipped"]);
  expect(receiver.requests).toHaveLength(1);
  expect(checks.valid.response_body).toMatch(/^Using /);
  expect(checks.valid.response_body).not.toContain(endpoint.secret);
});

test("check-ups leave the endpoint and its log alone, and are limited", async () => {
  const { api, endpoint, run, deliveries } = await checkUp(({ json, headers }) =>
    headers["x-telm-attempt"] === "1" && json.data.message.startsWith("Ping") ? 200 : 500,
  );
  for (let runs = 1; runs < 10; runs++) expect((await run()).status).toBe(200);
  expect((await run()).status).toBe(429);
  const { secret: _, ...created } = endpoint;
  expect(await api.get(`/endpoints/${endpoint.id}`)).toEqual(created);
  expect(await deliveries()).toEqual([]);
});

test("the test inbox passes, for its owner alone", async () => {
  const admin = await createAdmin(service);
  const inbox = await createEndpoint(admin, { kind: "inbox" });
  const { checks } = await admin.post(`/endpoints/${inbox.id}/check-up`);
  expect(checks.slice(0, 5).map(({ status_code }) => status_code)).toEqual([200, 401, 401, 200, 200]);
  const stranger = await createAdmin(service);
  expect((await stranger.call("POST", `/endpoints/${inbox.id}/check-up`)).status).toBe(404);
});

test("a chat is not checked, since it verifies nothing", async () => {
  const { api, receiver, endpoint } = await scene(service, { kind: "slack" });
  expect((await api.call("POST", `/endpoints/${endpoint.id}/check-up`)).status).toBe(409);
  expect(receiver.requests).toEqual([]);
});
