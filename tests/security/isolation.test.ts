// Generated from the list of routes, so a new route is tested, or fails here until it can be.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROUTES } from "../../lib/api/routes";
import { apiClient } from "../support/api";
import { createAdmin, joined, verdict } from "../support/fixtures";
import { serviceForFile } from "../support/scene";
import { createTenant, pathInto, pathsOf, removalsLast, shownIn } from "./tenant";

const ALL_ROUTES = Object.values(ROUTES).flat();
const service = serviceForFile();
const callers = {};
let [victim, neighbour, before] = [];

const PUBLISHING = ["publishEvents", "publishVerdicts"];

/** Changes that any account may make to its own things. The victim's state shows that they reach no further. */
const OWN_CHANGES = ["replayDeliveries", "markNoticesRead", "startTelegramLink", "unlinkTelegram"];

/** A body that would work for the victim or the operator, where `{}` would not. */
const BODIES = {
  publishEvents: ({ groups }) => joined(groups),
  publishVerdicts: ({ groups }) => verdict(groups),
  createGroup: ({ groups }) => ({ id: groups, title: "Taken" }),
  saveGroup: () => ({ title: "Taken" }),
  createUser: () => ({ email: "new@example.com" }),
  createKey: () => ({ name: "Taken" }),
  createEndpoint: ({ groups }) => ({ url: neighbour.receiver.url, events: ["user.joined"], group_ids: [groups] }),
  updateEndpoint: () => ({ description: "Taken" }),
  replayDeliveries: ({ deliveries }) => ({ ids: [deliveries] }),
  markNoticesRead: () => ({ through: "ntc_999999" }),
};

const bodyFor = (route) => (route.body ? (BODIES[route.name]?.(victim.ids) ?? {}) : undefined);

beforeAll(async () => {
  const { operator, url } = service;
  [victim, neighbour] = await Promise.all([createTenant(service), createTenant(service)]);
  const newKey = (scope) => operator.post("/users/me/keys", { name: scope, scope });
  const [publishKey, revoked, removed] = [
    await newKey("publish"),
    await newKey("full"),
    await createAdmin(service, [victim.ids.groups]),
  ];
  Object.assign(callers, { publisher: apiClient(url, publishKey.key), revoked: apiClient(url, revoked.key), removed });
  // Used first, so that a cache of keys would be caught.
  await Promise.all([callers.revoked.get("/groups"), removed.get("/groups")]);
  await Promise.all([operator.delete(`/keys/${revoked.id}`), operator.delete(`/users/${removed.id}`)]);
  before = await victim.state();
});
afterAll(() => Promise.all([victim.receiver.close(), neighbour.receiver.close()]));

async function attempt(caller, route, path = pathInto(victim, route.path)) {
  const body = bodyFor(route);
  let reply = await caller.call(route.method, path, body);
  // A quick machine can reach an admin's quota of calls a second.
  while (reply.status === 429) reply = await caller.call(route.method, path, body);
  return { ...reply, shown: shownIn(reply.text, victim.marks, path + JSON.stringify(body)) };
}

describe.each(ALL_ROUTES)("$method $path", (route) => {
  test("refuses a visitor, a revoked key and a removed account", async () => {
    for (const caller of [apiClient(service.url), callers.revoked, callers.removed]) {
      expect(await attempt(caller, route)).toMatchObject({ status: 401, shown: [] });
    }
  });

  test("lets a publish-only key publish, and no more", async () => {
    if (PUBLISHING.includes(route.name)) await callers.publisher.post(route.path, BODIES[route.name]({ groups: -1 }));
    else expect(await attempt(callers.publisher, route)).toMatchObject({ status: 403, shown: [] });
  });

  test("gives another admin nothing", async () => {
    const isOpen = !route.path.includes("{") && (route.method === "GET" || OWN_CHANGES.includes(route.name));
    for (const path of pathsOf(victim, route)) {
      const { status, shown, json } = await attempt(neighbour.admin, route, path);
      expect(shown, path).toEqual([]);
      if (isOpen) expect(status, path).toBeLessThan(500);
      else if (route.name === "createEndpoint") expect(json.errors[0].path).toMatch(/^group_ids/);
      else expect([403, 404], "A 422 means that BODIES needs an entry for this route").toContain(status);
    }
  });
});

test.each(ALL_ROUTES.filter(({ path }) => /^\/(endpoints|deliveries)\/{/.test(path)))(
  "$method $path is closed to the operator too",
  async (route) => {
    expect(await attempt(service.operator, route)).toMatchObject({ status: 404, shown: [] });
  },
);

test("none of that changed anything of the victim's", async () => {
  expect(await victim.state()).toEqual(before);
});

test("the same calls reach their objects for whoever is entitled, so the refusals above were real", async () => {
  const named = ALL_ROUTES.filter(({ path }) => path.includes("{"));
  for (const name of removalsLast(named.map((route) => route.name))) {
    const route = named.find((candidate) => candidate.name === name);
    let { status } = await attempt(victim.admin, route);
    if (status === 403) ({ status } = await attempt(service.operator, route));
    expect([200, 201, 202, 204, 409], name).toContain(status);
  }
});
