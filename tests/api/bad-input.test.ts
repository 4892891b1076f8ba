// Made from the list of routes, so a new route or field is covered as soon as it exists.
import { expect, test } from "vitest";
import { z } from "zod";
import { ROUTES } from "@/lib/api/routes";
import { encodeCursor } from "@/lib/platform/paging";
import { createAdmin, createEndpoint, createGroup, joined, verdict } from "../support/fixtures";
import { serviceForFile } from "../support/scene";

const service = serviceForFile();

const BAD_BODIES = ["{", "[1]", "7", '"a"', "null", '{"no_such_field":1}', Buffer.from([0x7b, 0xff, 0x7d])];
const ODD_VALUES = [
  ...["null", "true", "-1", "0.5", "1e30", "1e999", '""', '"\\u0000"', '"\\ud800"', `"'; --"`, `"${"9".repeat(3000)}"`],
  ...['"0000-00-00T00:00:00Z"', "[]", "[null]", '["\\u0000"]', "{}", '{"\\u0000":"\\u0000"}'],
];
const ODD_TEXTS = ["%00", "%ff", "%ED%A0%80", "-1", "0.5", "1e30", "9".repeat(30), "'%25_%5C", "9999-12-31T23:59:59Z"];
const ODD_IDS = [`dlv_${"V".repeat(26)}`, `evt_${"V".repeat(20)}`];
const ODD_CURSORS = [[2 ** 53 - 1], [-1, -1], [2 ** 53 - 1, 2 ** 53 - 1], ["\0"], [1e30, 0.5]].map(encodeCursor);

function fieldsOf(schema) {
  const { properties, anyOf } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any", reused: "inline" });
  if (schema instanceof z.ZodUnion) return fieldsOf(schema.options[0]);
  return Object.keys(properties ?? anyOf?.[0].properties ?? {});
}

/** Real objects, so that a request gets past the look-up to where its input is read. */
async function stage() {
  const api = service.operator;
  const groupId = await createGroup(service);
  const admin = await createAdmin(service);
  const endpoint = await createEndpoint(api, { kind: "inbox", group_ids: [groupId] });
  const { delivery_id: deliveryId } = await api.post(`/endpoints/${endpoint.id}/test`);
  const ids = { groups: groupId, users: admin.id, admins: admin.id, endpoints: endpoint.id, deliveries: deliveryId };
  const goodBodies = {
    publishEvents: joined(-1),
    publishVerdicts: verdict(-1),
    createEndpoint: { kind: "inbox", events: ["user.left"] },
    createUser: { email: "odd@example.com" },
    createKey: { name: "odd" },
  };
  const fill = (path, odd = {}) =>
    path.replace(/(\w+)\/{(\w+)}/g, (_, kind, name) => `${kind}/${odd[name] ?? ids[kind]}`);
  return { api, fill, goodBodies };
}

function* requestsFor(route, { fill, goodBodies }) {
  const [path, good] = [fill(route.path), goodBodies[route.name] ?? {}];
  for (const [, name] of route.path.matchAll(/{(\w+)}/g)) {
    for (const odd of ["%00", "%ff", "9".repeat(30), ...ODD_IDS]) {
      yield { path: fill(route.path, { [name]: odd }), body: route.body && good, mustFail: true };
    }
  }
  if (route.query) {
    yield { path: `${path}?no_such_field=1`, mustFail: true };
    for (const name of fieldsOf(route.query)) {
      const values = name === "cursor" ? ["%00", ...ODD_CURSORS] : [...ODD_TEXTS, ...ODD_IDS];
      for (const odd of values) yield { path: `${path}?${name}=${odd}` };
    }
  }
  if (route.body) {
    for (const body of BAD_BODIES) yield { path, body, mustFail: true };
    for (const name of fieldsOf(route.body)) {
      const frame = JSON.stringify({ ...good, [name]: "ODD" });
      for (const odd of ODD_VALUES) yield { path, body: frame.replace('"ODD"', odd) };
    }
  }
}

function faultOf({ status, headers, json }, mustFail) {
  if (status < 400) return mustFail ? "was accepted" : undefined;
  if (status >= 500) return "failed on our side";
  if (headers.get("content-type") !== "application/problem+json" || !json.code || !json.detail) return "is no problem";
  if ([400, 422].includes(status) && json.code !== "limit_reached" && !json.errors?.length) return "names no field";
  return undefined;
}

test("odd input to any route gets a clear answer, and what is refused stores nothing", async () => {
  const staged = await stage();
  const { api } = staged;
  const [faults, refused] = [[], []];
  for (const route of Object.values(ROUTES).flat()) {
    for (const { path, body, mustFail } of requestsFor(route, staged)) {
      const reply = await api.call(route.method, path, body);
      const fault = faultOf(reply, mustFail);
      if (fault) faults.push(`${route.method} ${path} ${String(body).slice(0, 200)} ${fault}: ${reply.text}`);
      if (reply.status >= 400 && route.method !== "GET") refused.push([route.method, path, body]);
    }
  }
  expect(faults).toEqual([]);
  expect(refused.length).toBeGreaterThan(500);

  const lists = ["/journal", "/groups", "/users", "/users/me/keys", "/endpoints", "/deliveries"];
  const stored = () => Promise.all(lists.map((list) => api.get(`${list}?limit=1000`)));
  await expect.poll(async () => (await api.get("/deliveries?status=pending")).data).toEqual([]);
  const before = await stored();
  for (const request of refused) await api.call(...request);
  expect(await stored()).toEqual(before);
}, 240_000);
