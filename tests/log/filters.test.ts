import fc from "fast-check";
import { beforeAll, expect, test, vi } from "vitest";
import { parseOpening } from "../../lib/history/event-data";
import { createAdmin, createEndpoint, createGroup } from "../support/fixtures";
import { scene, serviceForFile } from "../support/scene";

const service = serviceForFile();

const spam = (groupId, id, text, user = {}) => ({
  type: "spam.detected",
  group_id: groupId,
  data: { user: { id, ...user }, message: { id: 1, text }, decision: {} },
});

async function listAll(api, filters, limit) {
  const rows = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await api.get(`/deliveries?${new URLSearchParams({ ...filters, limit, cursor })}`);
    rows.push(...page.data);
    cursor = page.next_cursor;
  }
  return rows;
}

// More events than two segments of the search index, so that searches cross indexed and unindexed ones.
const world = { deliveries: [], times: [] };
beforeAll(async () => {
  const groups = [await createGroup(service), await createGroup(service), await createGroup(service)];
  const admin = await createAdmin(service, groups.slice(0, 2));
  const scopes = [{ events: ["spam.detected", "user.kicked"] }, { group_ids: [groups[1]] }, { events: ["user.left"] }];
  const endpoints = [];
  for (const scope of scopes) {
    endpoints.push(await createEndpoint(admin, { url: "http://127.0.0.1:9/never", ...scope }));
    await admin.post(`/endpoints/${endpoints.at(-1).id}/pause`);
  }
  for (let batch = 0; batch < 9; batch++) {
    // The first endpoint's oldest deliveries end as cancelled, so both delivery tables are read.
    if (batch === 5) {
      await admin.post(`/endpoints/${endpoints[0].id}/enable`, { backlog: "cancel" });
      await admin.post(`/endpoints/${endpoints[0].id}/pause`);
    }
    const events = Array.from({ length: 1000 }, (_, index) => {
      const n = batch * 1000 + index;
      const groupId = groups[n % 101 === 0 ? 1 : n % 4 === 0 ? 0 : 2];
      const event = spam(groupId, n % 700, `offer ${n}${n % 1212 === 0 ? " Единорог 🦄" : ""}`);
      return { ...event, type: n % 2020 === 0 ? "user.kicked" : n % 3 === 1 ? "user.left" : event.type };
    });
    const { ids } = await service.operator.post("/events", events);
    world.times.push((await admin.get("/deliveries?limit=1")).data[0].created_at);
    events.forEach((event, index) => {
      for (const [at, endpoint] of endpoints.entries()) {
        const inScope = (endpoint.group_ids ?? groups.slice(0, 2)).includes(event.group_id);
        const status = at === 0 && batch < 5 ? "cancelled" : "held";
        if (inScope && endpoint.events.includes(event.type)) {
          world.deliveries.unshift({ ...event, event_id: ids[index], endpoint_id: endpoint.id, status, batch });
        }
      }
    });
  }
  const cancelled = world.deliveries.filter(({ status }) => status === "cancelled");
  await vi.waitUntil(
    async () => (await listAll(admin, { status: "cancelled" }, 1000)).length === cancelled.length,
    60_000,
  );
  Object.assign(world, { admin, groups, endpoints });
}, 120_000);

function passes(delivery, { q, since, until, user_id: userId, ...exact }) {
  const { user, message } = delivery.data;
  return (
    Object.entries(exact).every(([name, value]) => delivery[name] === value) &&
    (userId === undefined || user.id === userId) &&
    (!since || world.times[delivery.batch] >= since) &&
    (!until || world.times[delivery.batch] < until) &&
    (!q || message.text.toLowerCase().includes(q) || String(user.id) === q)
  );
}

test("any mix of filters lists and counts what a plain scan would, page by page", async () => {
  const { admin, groups, endpoints, times } = world;
  const choices = {
    endpoint_id: endpoints.map(({ id }) => id),
    status: ["held", "cancelled", "pending"],
    type: ["spam.detected", "user.kicked", "user.left", "ping"],
    group_id: groups,
    user_id: [0, 404],
    since: times,
    until: times,
    q: ["offer", "единорог", "🦄", "404", "r 40", "absent"],
  };
  const single = Object.entries(choices).flatMap(([name, values]) =>
    values.slice(0, 6).map((value) => ({ [name]: value })),
  );
  const mixed = fc.sample(fc.array(fc.constantFrom(...single), { minLength: 2, maxLength: 3 }), {
    seed: 7,
    numRuns: 50,
  });
  for (const filters of [{}, ...single, ...mixed.map((parts) => Object.assign({}, ...parts))]) {
    const expected = world.deliveries.filter((delivery) => passes(delivery, filters));
    const rows = await listAll(admin, filters, Math.ceil((expected.length + 1) / 3));
    const keys = (list) => list.map((row) => `${row.event_id} ${row.endpoint_id} ${row.status}`);
    expect(keys(rows), JSON.stringify(filters)).toEqual(keys(expected));
    const { count } = await admin.post("/deliveries/replay", { status: "any", ...filters, dry_run: true });
    expect(count, JSON.stringify(filters)).toBe(expected.length);
  }
}, 120_000);

test("search finds text however it was written, before and after it is indexed", async () => {
  const { api, groupId, endpoint, deliveries } = await scene(service);
  await api.post(`/endpoints/${endpoint.id}/pause`);
  const events = [
    spam(groupId, 9001, "ЗАРАБОТОК дома 🚀", { username: "Crypto_King", first_name: "Aïsha", last_name: "Binti" }),
    spam(groupId, 90011, "100% free\u0000money \ud83d", { username: "cryptoXking" }),
    spam(groupId, 3, 'say "hi"\nto  C:\\temp, 𝐁𝐎𝐍𝐔𝐒 at Straße 免费赚钱'),
    spam(groupId, 4, `${"long ".repeat(40_000)}needle`),
  ];
  const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const { ids } = await api.post("/events", JSON.stringify(events).replace(/[^ -~]/g, escapeUnit));
  const rows = await deliveries();
  expect(rows.map(({ snippet }) => snippet.slice(0, 14))).toEqual([
    "long long long",
    'say "hi"\nto  C',
    "100% free\u0000mone",
    "ЗАРАБОТОК дома",
  ]);
  expect(rows[0].snippet).toHaveLength(200);
  expect(rows[3]).toMatchObject({ user_name: "Aïsha Binti", username: "Crypto_King", group_title: "Gophers" });

  const expected = {
    заработок: [9001],
    РАБОТ: [9001],
    "🚀": [9001],
    "@crypto_king": [9001],
    " CRYPTO_KING ": [9001],
    "aïsha binti": [9001],
    9001: [9001],
    "%": [90011],
    _: [9001],
    money: [90011],
    '"hi" to c:\\temp': [3],
    bonus: [3],
    STRASSE: [3],
    赚: [3],
    needle: [4],
    "0%f": [],
    username: [],
    u0417: [],
    [ids[2]]: [3],
    [rows[0].id.toLowerCase()]: [4],
    [`dlv_0000000000${rows[0].id.slice(14)}`]: [],
  };
  async function expectFound() {
    for (const [q, userIds] of Object.entries(expected)) {
      const found = await deliveries(`q=${encodeURIComponent(q)}`);
      expect(
        found.map((row) => row.user_id),
        q,
      ).toEqual(userIds);
    }
  }
  await expectFound();
  for (let batch = 0; batch < 5; batch++)
    await api.post("/events", Array(1000).fill(spam(world.groups[2], 1, "filler")));
  await expectFound();
}, 60_000);

test("nobody finds another account's deliveries, or those of a group that it has lost", async () => {
  const { admin, groups, deliveries } = world;
  const stranger = await createAdmin(service, groups);
  await createEndpoint(stranger, { url: "http://127.0.0.1:9/never" });
  const [row] = (await admin.get(`/deliveries?group_id=${groups[1]}`)).data;
  const searches = [`q=${row.id}`, `ids=${row.id}`, `event_id=${row.event_id}`, `group_id=${groups[1]}`];
  for (const query of ["", "q=offer", ...searches])
    expect((await stranger.get(`/deliveries?${query}`)).data).toEqual([]);
  expect((await stranger.call("GET", `/deliveries/export?endpoint_id=${row.endpoint_id}`)).status).toBe(404);

  await service.operator.delete(`/groups/${groups[1]}/admins/${admin.id}`);
  for (const query of searches) expect((await admin.get(`/deliveries?${query}`)).data).toEqual([]);
  expect((await admin.call("GET", `/deliveries/${row.id}`)).status).toBe(404);
  expect(await listAll(admin, {}, 1000)).toHaveLength(deliveries.filter((d) => d.group_id === groups[0]).length);
});

test("the beginning of any event's data can be read, wherever it is cut", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: "binary" })), fc.nat(), (value, at) => {
      const whole = JSON.stringify(value);
      expect(parseOpening(whole)).toEqual(JSON.parse(whole));
      expect(parseOpening(whole.slice(0, at % whole.length))).toBeTypeOf("object");
    }),
    { seed: 7, numRuns: 1000 },
  );
  expect(parseOpening('{"user":{"id":1},"message":{"text":"a\\u0417\\u04')).toEqual({
    user: { id: 1 },
    message: { text: "aЗ" },
  });
});
