import { expect, test } from "vitest";
import { EVENT_TYPES } from "@/lib/protocol/events";
import { apiClient } from "../support/api";
import { createAdmin, createEndpoint, createGroup, joined, PASSWORD } from "../support/fixtures";
import { expectRefusal } from "../support/refusal";
import { serviceForFile } from "../support/scene";

const service = serviceForFile();

const RECEIVER_URL = "http://127.0.0.1:9/hook";

test("an account is made with a password or an invitation, once for each address", async () => {
  const api = service.operator;
  const invited = await api.call("POST", "/users", { email: " Aisha@Example.com ", name: null });
  expect(invited.status).toBe(201);
  expect(invited.json).toMatchObject({ email: "aisha@example.com", role: "admin" });
  expect(invited.json.invitation_url).toContain(service.url);

  const direct = await api.call("POST", "/users", { email: "ben@example.com", password: PASSWORD });
  expect(direct.json.invitation_url).toBeNull();
  expect(direct.text).not.toContain(PASSWORD);
  expectRefusal(await api.call("POST", "/users", { email: "AISHA@example.com" }), 409, { path: "email" });
  expect((await api.get("/users")).data.map(({ email }) => email)).toContain("ben@example.com");
});

test("a key is shown once, and ends with its revocation or its account", async () => {
  const admin = await createAdmin(service);
  const created = await admin.call("POST", `/users/${admin.id}/keys`, { name: "script" });
  expect(created.status).toBe(201);
  const script = apiClient(service.url, created.json.key);
  expect((await script.call("GET", `/users/${admin.id}/keys`)).text).not.toContain(created.json.key);

  await admin.delete(`/keys/${created.json.id}`);
  expectRefusal(await script.call("GET", "/groups"), 401, { code: "unauthenticated" });
  await admin.get("/groups");
  await service.operator.delete(`/users/${admin.id}`);
  expectRefusal(await admin.call("GET", "/groups"), 401);
});

test("only an operator publishes, and a publish key does nothing else", async () => {
  const admin = await createAdmin(service);
  const scoped = { name: "engine", scope: "publish" };
  expectRefusal(await admin.call("POST", "/events", joined(-1)), 403);
  expectRefusal(await admin.call("POST", `/users/${admin.id}/keys`, scoped), 422, { path: "scope" });
  const engine = apiClient(service.url, (await service.operator.post("/users/me/keys", scoped)).key);
  expect((await engine.call("POST", "/events", joined(-1))).status).toBe(202);
  expectRefusal(await engine.call("GET", "/journal"), 403);
});

test("an admin sees its own groups and endpoints, a page at a time", async () => {
  const groups = [await createGroup(service), await createGroup(service), await createGroup(service)];
  const [admin, other] = [await createAdmin(service, groups), await createAdmin(service)];
  const first = await admin.get("/groups?limit=2");
  const second = await admin.get(`/groups?limit=2&cursor=${first.next_cursor}`);
  expect([...first.data, ...second.data].map(({ id }) => id).sort()).toEqual(groups.toSorted());
  expect(second.next_cursor).toBeNull();
  expect(await other.get("/groups")).toEqual({ data: [], next_cursor: null });
  expect((await other.get("/event-types")).data.map(({ type }) => type)).toEqual(EVENT_TYPES);

  const { id } = await createEndpoint(admin, { url: RECEIVER_URL });
  for (const stranger of [other, service.operator]) expectRefusal(await stranger.call("GET", `/endpoints/${id}`), 404);
  const borrowed = { url: RECEIVER_URL, events: EVENT_TYPES, group_ids: groups };
  expectRefusal(await other.call("POST", "/endpoints", borrowed), 422, { path: "group_ids.0" });
});

test("an endpoint is saved in its clean form, changed field by field, and deleted", async () => {
  const groupId = await createGroup(service);
  const admin = await createAdmin(service, [groupId]);
  const created = await admin.call("POST", "/endpoints", {
    url: `  ${RECEIVER_URL.replace("http", "HTTP")} `,
    events: ["USER.BANNED", "user.banned"],
    group_ids: [String(groupId)],
    rate_limit: "2.5",
    description: null,
    headers: null,
  });
  expect(created.status).toBe(201);
  const { secret, ...endpoint } = created.json;
  expect(Buffer.from(secret.replace(/^whsec_/, ""), "base64")).toHaveLength(32);
  const clean = { url: RECEIVER_URL, events: ["user.banned"], group_ids: [groupId], rate_limit: 2.5 };
  expect(endpoint).toMatchObject({ ...clean, status: "enabled" });

  const path = `/endpoints/${endpoint.id}`;
  expect(await admin.get(path)).toEqual(endpoint);
  expect(await admin.patch(path, { description: "CRM" })).toMatchObject({ ...clean, description: "CRM" });
  expectRefusal(await admin.call("PATCH", path, { group_ids: [] }), 422, { path: "group_ids" });
  const cleared = { group_ids: null, rate_limit: null };
  expect(await admin.patch(path, cleared)).toMatchObject({ ...clean, ...cleared });
  await admin.delete(path);
  expectRefusal(await admin.call("GET", path), 404);
});

test("health needs no key, and metrics need an operator's", async () => {
  const health = await fetch(`${service.url}/healthz`);
  expect([health.status, (await health.json()).scheduler.reachable]).toEqual([200, true]);
  const metrics = (key) => fetch(`${service.url}/metrics`, { headers: { authorization: `Bearer ${key}` } });
  expect((await metrics("")).status).toBe(401);
  expect((await metrics((await createAdmin(service)).key)).status).toBe(403);
  expect(await (await metrics(service.operator.key)).text()).toMatch(/^# TYPE telm_backlog gauge$/m);
});
