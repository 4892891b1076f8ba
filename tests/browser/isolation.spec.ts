// Generated from the files under app/ and from the build's list of server actions, so a new one can't go untested.
import { readdirSync, readFileSync } from "node:fs";
import { createTenant, pathInto, pathsOf, removalsLast, shownIn } from "../security/tenant";
import { alterDatabase } from "../support/alter-database";
import { createAdmin, joined, PASSWORD, verdict } from "../support/fixtures";
import { expect, signIn, test } from "./harness";

const appFiles = (name) =>
  readdirSync("app", { recursive: true }).filter((file) => file.split("/").at(-1).startsWith(`${name}.`));
const addressOf = (file) => `/${file}`.replace(/\/\([^)]+\)/g, "").replace(/\/(page|route)(\.\w+)?$/, "") || "/";

const PUBLIC_PAGES = ["/sign-in", "/forgot-password", "/setup", "/invite", "/reset"];
const PUBLIC_ACTIONS = ["signInAction", "signOutAction", "redeemLinkAction", "requestResetAction"];

/** Each has a test of its own, or serves the REST API's routes. */
const ROUTE_HANDLERS = [
  "/api/auth/[...nextauth]",
  "/api/dashboard/[...path]",
  "/api/inngest",
  "/api/v1/[...path]",
  "/healthz",
  "/metrics",
];

const endpointId = ({ endpoints }) => endpoints;
const endpointFields = ({ endpoints }) => ({ id: endpoints });

/** For each action, an argument that works for the victim or the operator. Null if it names no object. */
const ARGUMENTS = {
  activateSecretAction: endpointId,
  changeAccessAction: ({ groups, users }) => [{ groupId: groups, userId: users, granted: true }],
  changePasswordAction: null,
  checkUpAction: endpointId,
  connectBotAction: null,
  createEndpointAction: ({ groups }) => ({ url: "http://127.0.0.1:1/", events: ["user.left"], group_ids: [groups] }),
  createGroupAction: ({ groups }) => ({ id: groups - 1, title: "Taken" }),
  createKeyAction: null,
  createResetLinkAction: ({ users }) => users,
  deleteEndpointAction: endpointId,
  enableEndpointAction: endpointFields,
  inviteAction: ({ users }) => ({ email: `${users}@example.com` }),
  markNoticesReadAction: null,
  pauseEndpointAction: endpointId,
  publishEventAction: ({ groups }) => joined(groups),
  publishVerdictAction: ({ groups }) => verdict(groups),
  removeUserAction: ({ users }) => users,
  renameGroupAction: ({ groups }) => ({ id: groups, title: "Taken" }),
  replayDeliveryAction: ({ deliveries }) => deliveries,
  replayMatchingAction: ({ endpoints }) => ({ endpoint_id: endpoints }),
  revokeKeyAction: ({ keys }) => keys,
  rotateSecretAction: endpointFields,
  sendMissedAction: endpointId,
  sendTestAction: endpointFields,
  startLinkingAction: null,
  unlinkTelegramAction: null,
  updateEndpointAction: ({ endpoints }) => ({ id: endpoints, description: "Taken" }),
};

function serverActions() {
  const { node } = JSON.parse(readFileSync(".next/server/server-reference-manifest.json", "utf8"));
  return Object.fromEntries(
    Object.entries(node).map(([id, { exportedName, workers }]) => [
      exportedName,
      { id, page: addressOf(Object.keys(workers)[0].slice(4)) },
    ]),
  );
}

/** The route list as the OpenAPI document has it, since Playwright can't load the service's own modules. */
async function routesOf({ operator }) {
  const { paths } = await operator.get("/openapi.json");
  return Object.entries(paths)
    .flatMap(([path, operations]) =>
      Object.entries(operations).map(([method, { parameters = [] }]) => ({
        method: method.toUpperCase(),
        path,
        query: { shape: Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.in === "query"])) },
      })),
    )
    .filter(({ path }) => path !== "/openapi.json");
}

const people = {};
let [victim, neighbour] = [];

test.beforeAll(async ({ service, playwright }) => {
  const client = async (email = undefined, options = {}) => {
    const request = await playwright.request.newContext({ baseURL: service.url, maxRedirects: 0, ...options });
    if (email) await signIn({ request }, service, email);
    return request;
  };
  const operator = await createAdmin(service, [], { password: PASSWORD });
  await alterDatabase(service, `UPDATE users SET role = 'operator' WHERE id = '${operator.id}'`);
  [victim, neighbour] = await Promise.all([createTenant(service), createTenant(service)]);
  const removed = await createAdmin(service, [victim.ids.groups], { password: PASSWORD });
  const { key } = await service.operator.post("/users/me/keys", { name: "publish", scope: "publish" });
  people.owner = await client(victim.admin.email);
  people.neighbour = await client(neighbour.admin.email);
  people.operatorId = operator.id;
  people.operator = await client(operator.email);
  people.strangers = [
    await client(),
    await client(removed.email),
    await client(undefined, { extraHTTPHeaders: { authorization: `Bearer ${key}` } }),
  ];
  expect((await people.strangers[1].get("/api/dashboard/groups")).status()).toBe(200);
  await service.operator.delete(`/users/${removed.id}`);
});

test.afterAll(async ({ service }) => {
  const accounts = [victim.admin.id, neighbour.admin.id, people.operatorId];
  await Promise.all(accounts.map((id) => service.operator.call("DELETE", `/users/${id}`)));
  await Promise.all([victim.receiver.close(), neighbour.receiver.close()]);
});

test("every route handler is one that is tested", () => {
  expect(appFiles("route").map(addressOf).sort()).toEqual(ROUTE_HANDLERS);
});

test("the dashboard's reads give nothing to anyone else, and make no changes", async ({ service }) => {
  for (const route of await routesOf(service)) {
    for (const path of pathsOf(victim, route).map((path) => `/api/dashboard${path}`)) {
      if (route.method !== "GET") {
        expect((await people.owner.fetch(path, { method: route.method })).status(), path).toBe(405);
        continue;
      }
      for (const stranger of people.strangers) expect((await stranger.get(path)).status(), path).toBe(401);
      expect(shownIn(await (await people.neighbour.get(path)).text(), victim.marks, path), path).toEqual([]);
    }
  }
});

test("a page sends strangers to sign in, and shows another admin nothing", async () => {
  for (const file of appFiles("page").filter((file) => !PUBLIC_PAGES.includes(addressOf(file)))) {
    // A browser can ask for a page without its layout, so the layout's check is not enough.
    expect(readFileSync(`app/${file}`, "utf8"), file).toMatch(
      /await callerOrSignIn\(\)|^export { default } from ".*\/page";$/m,
    );
    const path = pathInto(victim, addressOf(file));
    for (const stranger of people.strangers) {
      const reply = await stranger.get(path);
      expect(reply.headers().location, path).toMatch(/^\/sign-in/);
      expect(shownIn(await reply.text(), victim.marks, path), path).toEqual([]);
    }
    expect(shownIn(await (await people.neighbour.get(path)).text(), victim.marks, path), path).toEqual([]);
  }
});

test("every page runs under its content security policy and shows no secret", async ({ service, context, page }) => {
  await signIn(context, service, victim.admin.email);
  const violations = [];
  await page.exposeFunction("reportViolation", (violation) => violations.push(violation));
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) =>
      reportViolation(`${location.pathname} ${event.violatedDirective} ${event.sourceFile}`),
    ),
  );
  const loading = page.getByRole("status").filter({ hasText: "Loading" });
  let everything = "";
  for (const path of appFiles("page").map((file) => pathInto(victim, addressOf(file)))) {
    const reply = await page.goto(path);
    expect(reply.headers()["content-security-policy"], path).toMatch(/script-src 'nonce-[^']+' 'strict-dynamic';/);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await expect(loading).toHaveCount(0);
    everything += (await reply.text()) + (await page.content());
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      await expect(loading).toHaveCount(0);
      everything += await page.content();
    }
  }
  expect(violations).toEqual([]);
  expect(shownIn(everything, ["signingSecrets"])).toHaveLength(1);
  expect(shownIn(everything + service.output, victim.secrets)).toEqual([]);
});

test("a server action refuses strangers and other admins, and works for whoever is entitled", async () => {
  const actions = serverActions();
  const guarded = Object.keys(actions).filter((name) => !PUBLIC_ACTIONS.includes(name));
  // The receiver echoes its first secrets, which the service can mask only until they are replaced.
  const names = removalsLast(guarded.toSorted((a, b) => a.includes("Secret") - b.includes("Secret")));
  expect(
    names.filter((name) => !(name in ARGUMENTS)),
    "ARGUMENTS must list every action",
  ).toEqual([]);
  expect(names).toContain("deleteEndpointAction");

  const call = async (person, name) => {
    const data = JSON.stringify([ARGUMENTS[name]?.(victim.ids) ?? {}, {}]);
    const path = actions[name].page.replace(/\[\w+]/, "any");
    const text = await (
      await person.post(path, { data, headers: { "next-action": actions[name].id, "content-type": "text/plain" } })
    ).text();
    expect(shownIn(text, victim.secrets), name).toEqual([]);
    const outcome = /{"problem":{.*?"code":"(\w+)"/.exec(text)?.[1] ?? (text.includes('{"value":') ? "done" : text);
    return { name, outcome, shown: shownIn(text, victim.marks, data) };
  };

  const before = await victim.state();
  for (const name of names) {
    for (const stranger of people.strangers)
      expect(await call(stranger, name)).toEqual({ name, outcome: "unauthenticated", shown: [] });
    const outcome = ARGUMENTS[name]
      ? expect.stringMatching(/^(not_found|forbidden|invalid_input)$/)
      : expect.any(String);
    expect(await call(people.neighbour, name)).toEqual({ name, outcome, shown: [] });
  }
  expect(await victim.state()).toEqual(before);

  for (const name of names.filter((name) => ARGUMENTS[name])) {
    let { outcome } = await call(people.owner, name);
    if (outcome === "forbidden") ({ outcome } = await call(people.operator, name));
    expect(outcome, name).toBe("done");
  }
});
