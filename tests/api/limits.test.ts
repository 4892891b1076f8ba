import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { alterDatabase } from "../support/alter-database";
import { createAdmin, joined, verdict } from "../support/fixtures";
import { expectRefusal } from "../support/refusal";
import { serviceForFile } from "../support/scene";

const service = serviceForFile();

const MIB = 1024 * 1024;
const ENDPOINT = { url: "http://127.0.0.1:9/", events: ["user.left"] };

const publish = (body) => service.operator.call("POST", "/events", body);
const withData = (data) => `{"type":"user.joined","group_id":-1,"data":${data}}`;

/** Starts a request whose body never ends, so a reply proves that the service didn't wait for all of it. */
async function replyToUnfinishedBody(headers, sent) {
  const authorization = `Bearer ${service.operator.key}`;
  const upload = request(`${service.url}/api/v1/events`, { method: "POST", headers: { authorization, ...headers } });
  upload.on("error", () => {}).write(sent);
  const problem = await json((await once(upload, "response"))[0]);
  upload.destroy();
  return problem;
}

test("a body can be 8 MiB, and a larger one is refused before it has been read", async () => {
  const event = JSON.stringify(joined(-1));
  expect((await publish(event.padEnd(8 * MIB))).status).toBe(202);
  const refusal = { status: 413, code: "too_large", detail: expect.stringContaining("8 MiB") };
  expect(await replyToUnfinishedBody({ "content-length": 8 * MIB + 1 }, event)).toMatchObject(refusal);
  expect(await replyToUnfinishedBody({}, event.padEnd(8 * MIB + 1))).toMatchObject(refusal);
  expectRefusal(await publish(event.padEnd(9 * MIB)), 413);
});

test("a body that is sent in chunks, with no declared length, is read whole", async () => {
  const headers = { authorization: `Bearer ${service.operator.key}` };
  const upload = request(`${service.url}/api/v1/events`, { method: "POST", headers });
  for (const part of JSON.stringify([joined(-1), joined(-1)]).match(/.{1,20}/g)) upload.write(part);
  expect((await json((await once(upload.end(), "response"))[0])).ids).toHaveLength(2);
});

test("a request can hold 1,000 events or verdicts", async () => {
  expect((await publish(Array(1000).fill(joined(-1)))).json.ids).toHaveLength(1000);
  expectRefusal(await publish(Array(1001).fill(joined(-1))), 413, { cause: /at most 1000/ });
  expect((await service.operator.post("/verdicts", Array(1000).fill(verdict(-1)))).ids).toHaveLength(2000);
  expectRefusal(await service.operator.call("POST", "/verdicts", Array(1001).fill(verdict(-1))), 413);
});

test("an event's data can be 256 KiB, counted in bytes", async () => {
  const [head, tail] = ['{"user":{"id":1},"text":"', '"}'];
  const room = 256 * 1024 - head.length - tail.length;
  const filled = "é".repeat(room >> 1) + "a".repeat(room % 2);
  expect((await publish(withData(head + filled + tail))).status).toBe(202);
  expectRefusal(await publish(withData(`${head}${filled}a${tail}`)), 413, { path: "data", cause: /256 KiB/ });
  const long = verdict(-1, { message: { id: 1, text: filled } });
  expectRefusal(await service.operator.call("POST", "/verdicts", long), 413, { cause: /256 KiB/ });
});

test("an event's data can be 32 levels deep", async () => {
  const nested = (levels) => withData(`{"user":{"id":1},"a":${"[".repeat(levels - 1)}${"]".repeat(levels - 1)}}`);
  expect((await publish(nested(32))).status).toBe(202);
  for (const levels of [33, 100_000]) expectRefusal(await publish(nested(levels)), 422, { path: "data", cause: /32/ });
});

test("a URL can have 2,048 characters, and an endpoint 20 headers", async () => {
  const create = (fields) => service.operator.call("POST", "/endpoints", { ...ENDPOINT, ...fields });
  const headers = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`X-${index}`, "a"]));
  expect((await create({ url: ENDPOINT.url.padEnd(2048, "a"), headers: headers(20) })).status).toBe(201);
  for (const url of [ENDPOINT.url.padEnd(2049, "a"), ENDPOINT.url.padEnd(1000, "é")]) {
    expectRefusal(await create({ url }), 422, { path: "url", cause: /2048/ });
  }
  expectRefusal(await create({ headers: headers(21) }), 422, { path: "headers", cause: /at most 20/ });
});

test("an account can have 100 endpoints, even when they are created at once", async () => {
  const api = service.operator;
  const create = () => api.call("POST", "/endpoints", ENDPOINT);
  const count = async () => (await api.get("/endpoints?limit=1000")).data.length;
  for (let made = await count(); made < 96; made++) await create();
  const replies = await Promise.all(Array.from({ length: 8 }, create));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 201, 201, 422, 422, 422, 422]);
  expectRefusal(await create(), 422, { code: "limit_reached", cause: /at most 100/ });

  const { data } = await api.get("/endpoints");
  expect(data).toHaveLength(50);
  await api.delete(`/endpoints/${data[0].id}`);
  expect((await create()).status).toBe(201);
  expectRefusal(await api.call("GET", "/endpoints?limit=1001"), 422, { path: "limit", cause: /at most 1000/ });
});

test("an admin gets 100 calls a second and 100,000 a day, and publishing has no quota", async () => {
  const [hasty, busy, rested] = [await createAdmin(service), await createAdmin(service), await createAdmin(service)];
  // The windows are held open, since a slow machine can't make 100 calls in a second.
  await alterDatabase(
    service,
    `INSERT INTO throttles (key, uses, resets_at) VALUES
      ('api:1:${hasty.id}', 99, now() + interval '10 minutes'),
      ('api:86400:${busy.id}', 99999, now() + interval '10 minutes'),
      ('api:86400:${rested.id}', 100000, now()),
      ('api:86400:usr_0', 100000, now() + interval '10 minutes')`,
  );
  for (const [admin, cause] of [
    [hasty, /100 API calls a second/],
    [busy, /100000 API calls a day/],
  ]) {
    await admin.get("/groups");
    const refused = await admin.call("GET", "/groups");
    expectRefusal(refused, 429, { code: "rate_limited", cause });
    expect(Number(refused.headers.get("retry-after"))).toSatisfy((seconds) => seconds > 0 && seconds <= 600);
  }
  await rested.get("/groups");
  expect((await publish(joined(-1))).status).toBe(202);
});
