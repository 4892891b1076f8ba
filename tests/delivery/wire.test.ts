import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { CATALOGUE } from "@/lib/protocol/catalogue";
import { EVENT_TYPES } from "@/lib/protocol/events";
import { verdict } from "../support/fixtures";
import { scene, serviceForFile } from "../support/scene";

const service = serviceForFile();

function expectSigned({ headers, body }, secret) {
  const digest = createHmac("sha256", secret).update(`${headers["x-telm-timestamp"]}.${body}`).digest("hex");
  expect(headers["x-telm-signature"]).toBe(`v1=${digest}`);
  expect(new Webhook(secret).verify(body, headers)).toEqual(JSON.parse(body));
}

test("a verdict arrives as a detection and a ban, both signed", async () => {
  const { api, groupId, receiver, endpoint, settled } = await scene(service);
  const { ids } = await api.post("/verdicts", verdict(groupId, { created_at: "2027-01-15T16:00:00+08:00" }));
  await settled("succeeded", 2);

  const [detected, banned] = ids.map((id) =>
    receiver.requests.find(({ headers }) => headers["x-telm-event-id"] === id),
  );
  expect(banned.body).toBe(
    `{"id":"${banned.headers["x-telm-delivery"]}","type":"user.banned","created_at":"2027-01-15T08:00:00.000Z","group_id":${groupId},` +
      `"data":{"user":{"id":42,"username":"spammer"},"reason":"Scam","message":{"id":7}}}`,
  );
  expect(detected.json.type).toBe("spam.detected");
  expect(detected.headers).toMatchObject({
    "content-type": "application/json",
    "x-telm-event": "spam.detected",
    "x-telm-attempt": "1",
  });
  expect(detected.headers["user-agent"]).toMatch(/^Telm-Webhooks/);
  expect(detected.headers).not.toHaveProperty("x-telm-test");
  for (const request of receiver.requests) expectSigned(request, endpoint.secret);
});

test("every type, its sample and a ping are signed", async () => {
  const { api, groupId, receiver, endpoint, settled } = await scene(service);
  await api.post(
    "/events",
    EVENT_TYPES.map((type) => ({ type, group_id: groupId, data: CATALOGUE[type].sample })),
  );
  await settled("succeeded", 7);
  for (const type of [...EVENT_TYPES, undefined]) {
    expect(await api.post(`/endpoints/${endpoint.id}/test`, { type })).toMatchObject({
      ok: true,
      status_code: 200,
      error: null,
    });
  }

  expect(receiver.requests).toHaveLength(15);
  for (const request of receiver.requests) expectSigned(request, endpoint.secret);
  const tests = receiver.requests.slice(7);
  expect(tests.map(({ json }) => json.type)).toEqual([...EVENT_TYPES, "ping"]);
  expect(tests.map(({ json }) => json.group_id)).toEqual([0, 0, 0, 0, 0, 0, 0, undefined]);
  for (const { headers, json } of tests) expect([headers["x-telm-test"], json.data.test]).toEqual(["true", true]);
});

test("values and bytes survive six attempts and a replay, and the log shows what was sent", async () => {
  const { api, groupId, receiver, endpoint, settled } = await scene(service, { answer: { status: 500, body: "Oops" } });
  const data = String.raw`{"z":9007199254740993,"2":1.10,"1":1e400,"user":{"id":1,"first_name":"a\u0000 \ud800 Привет 🎉 \"}"}}`;
  await api.post(
    "/events",
    `\uFEFF{ "type": "USER.JOINED", "group_id": "${groupId}",\n "data": ${data.replace(",", " ,\r\n\t")} }`,
  );
  const failed = await settled("failed");
  expect(failed.attempts.map(({ error }) => error)).toEqual(Array(6).fill("server_error"));

  receiver.answer = 204;
  expect((await api.call("POST", `/deliveries/${failed.id}/replay`)).status).toBe(202);
  const { body, attempts } = await settled("succeeded");

  expect(body.endsWith(`"data":${data}}`)).toBe(true);
  expect(receiver.requests.map((request) => request.body)).toEqual(Array(7).fill(body));
  expect(receiver.requests.map(({ headers }) => headers["x-telm-attempt"])).toEqual([
    "1",
    "2",
    "3",
    "4",
    "5",
    "6",
    "7",
  ]);
  for (const [index, request] of receiver.requests.entries()) {
    expectSigned(request, endpoint.secret);
    const logged = Object.fromEntries(new Headers(attempts[index].request_headers));
    expect(request.headers).toMatchObject(logged);
    expect(logged).toHaveProperty("x-telm-signature");
  }
  expect(attempts[0]).toMatchObject({ status_code: 500, response_body: "Oops", address: "127.0.0.1" });
  expect(Math.abs(Date.parse(attempts[6].started_at) - receiver.requests[6].at)).toBeLessThan(60_000);
});

test("a staged secret signs beside the old one until it is activated", async () => {
  const { api, receiver, endpoint } = await scene(service);
  const ping = () => api.post(`/endpoints/${endpoint.id}/test`).then(() => receiver.requests.at(-1));
  const { secret } = await api.post(`/endpoints/${endpoint.id}/rotate-secret`);
  expect(secret).toMatch(/^whsec_[A-Za-z0-9+/]{43}=$/);

  const staged = await ping();
  expectSigned(staged, endpoint.secret);
  expectSigned(
    { ...staged, headers: { ...staged.headers, "x-telm-signature": staged.headers["x-telm-signature-next"] } },
    secret,
  );

  await api.post(`/endpoints/${endpoint.id}/activate-secret`);
  const active = await ping();
  expectSigned(active, secret);
  expect(active.headers).not.toHaveProperty("x-telm-signature-next");
  expect(() => new Webhook(endpoint.secret).verify(active.body, active.headers)).toThrow();

  const timed = await api.post(`/endpoints/${endpoint.id}/rotate-secret`, { activate_in_seconds: 1 });
  await expect.poll(async () => (await api.get(`/endpoints/${endpoint.id}`)).next_secret_activates_at).toBeNull();
  expectSigned(await ping(), timed.secret);

  const immediate = await api.post(`/endpoints/${endpoint.id}/rotate-secret`, { activate_in_seconds: 0 });
  expectSigned(await ping(), immediate.secret);
});

test("the test inbox verifies what it is sent, and dials nothing", async () => {
  const { publish, settled } = await scene(service, { kind: "inbox", url: null });
  await publish();
  expect((await settled("succeeded")).attempts).toMatchObject([{ address: null, response_body: '{"verified":true}' }]);
});
