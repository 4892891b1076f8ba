import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { createAdmin, createEndpoint, createGroup, joined, verdict } from "../support/fixtures";
import { receiverForTest, serviceForFile, serviceForTest } from "../support/scene";

const service = serviceForFile({ env: { TELM_RETRY_SCHEDULE: "1h" } });

const publish = async (event, to = service) => (await to.operator.post("/events", event)).ids[0];
const outcomesOf = async (admin, id) =>
  Object.fromEntries((await admin.get(`/events/${id}`)).endpoints.map((one) => [one.endpoint_id, one.outcome]));

async function readAll(client, path) {
  const ids = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await client.get(`${path}${cursor && `&cursor=${cursor}`}`);
    ids.push(...page.data.map(({ id }) => id));
    cursor = page.data.length > 0 ? page.next_cursor : null;
  }
  return ids;
}

test("each endpoint's reason is the one that held at the time, whatever has been edited since", async () => {
  const [group, other] = [await createGroup(service), await createGroup(service)];
  const admin = await createAdmin(service, [group, other]);
  const [{ url }, broken] = [await receiverForTest(), await receiverForTest(500)];
  const make = async (fields = {}) => (await createEndpoint(admin, { url, ...fields })).id;
  const [healthy, failing, paused] = [await make(), await make({ url: broken.url }), await make()];
  const [otherType, otherGroup] = [await make({ events: ["user.left"] }), await make({ group_ids: [other] })];
  await admin.post(`/endpoints/${paused}/pause`);
  const id = await publish(joined(group));
  const late = await make();
  await admin.patch(`/endpoints/${otherType}`, { events: ["user.joined"], group_ids: [other] });
  await admin.patch(`/endpoints/${otherGroup}`, { events: ["user.left"], group_ids: null });
  await admin.patch(`/endpoints/${healthy}`, { events: ["user.left"] });

  await expect
    .poll(() => outcomesOf(admin, id))
    .toEqual({
      [healthy]: "delivered",
      [failing]: "retrying",
      [paused]: "held",
      [otherType]: "type_not_chosen",
      [otherGroup]: "group_out_of_scope",
      [late]: "created_later",
    });
  expect(await outcomesOf(admin, await publish(joined(group)))).toMatchObject({
    [otherType]: "group_out_of_scope",
    [otherGroup]: "type_not_chosen",
  });
  const { delivery_id: deliveryId } = (await admin.get(`/events/${id}`)).endpoints.at(-1);
  expect(await admin.get(`/deliveries/${deliveryId}`)).toMatchObject({ event_id: id, endpoint_id: healthy });
});

test("an event from while the group was not the owner's says so, and is hidden while it is not", async () => {
  const group = await createGroup(service);
  const admin = await createAdmin(service);
  const endpoint = await createEndpoint(admin, { kind: "inbox" });
  const membership = `/groups/${group}/admins/${admin.id}`;
  const before = await publish(joined(group));
  await service.operator.put(membership);
  const during = await publish(joined(group));
  await expect.poll(() => outcomesOf(admin, during)).toEqual({ [endpoint.id]: "delivered" });
  await service.operator.delete(membership);
  const between = await publish(joined(group));
  expect((await admin.call("GET", `/events/${during}`)).status).toBe(404);
  for (const query of ["", `group_id=${group}`, "user_id=42", "type=user.joined"]) {
    expect((await admin.get(`/events?${query}`)).data).toEqual([]);
  }

  await service.operator.put(membership);
  for (const id of [before, between])
    expect(await outcomesOf(admin, id)).toEqual({ [endpoint.id]: "group_gained_later" });
});

test("a pruned delivery, and an endpoint that was off too long, are told apart after it is enabled again", async () => {
  const brief = await serviceForTest({ env: { TELM_RETENTION: "2s" } });
  const [api, group] = [brief.operator, await createGroup(brief)];
  const make = async () => (await createEndpoint(api, { kind: "inbox" })).id;
  const [off, on] = [await make(), await make()];
  await api.post(`/endpoints/${off}/pause`);
  await setTimeout(2100);
  // Its held delivery keeps the event.
  const keeper = await make();
  await api.post(`/endpoints/${keeper}/pause`);
  const id = await publish(joined(group), brief);
  expect((await api.get("/attention")).data[0]).toMatchObject({ endpoint_id: off, kind: "not_collecting" });
  await api.post(`/endpoints/${off}/enable`);

  const afterUpkeep = async () => {
    // Deleting an endpoint calls the chores.
    await api.delete(`/endpoints/${await make()}`);
    return outcomesOf(api, id);
  };
  await expect
    .poll(afterUpkeep, { interval: 500, timeout: 30_000 })
    .toEqual({ [off]: "not_collecting", [on]: "pruned", [keeper]: "held" });
});

test("a member's events come with their deliveries, and numbers keep every digit", async () => {
  const group = await createGroup(service, "Gophers");
  const admin = await createAdmin(service, [group]);
  const endpoint = await createEndpoint(admin, { kind: "inbox", events: ["user.banned"] });
  const data = '{"user":{"id":"42"},"ref":9007199254740993,"note":"\\u0000"}';
  const id = await publish(`{"type":"user.joined","group_id":${group},"data":${data}}`);
  await publish(joined(group, 43));
  await service.operator.post("/verdicts", verdict(group));

  const path = async () => (await admin.get("/events?user_id=42")).data;
  await expect.poll(path).toMatchObject([
    { type: "user.banned", group_title: "Gophers", deliveries: [{ endpoint_id: endpoint.id, outcome: "delivered" }] },
    { type: "spam.detected", deliveries: [] },
    { id, user_id: 42, deliveries: [] },
  ]);
  for (const route of ["/events", `/events/${id}`])
    expect((await admin.call("GET", route)).text).toContain(`"data":${data}`);
  expect((await admin.get(`/events/${id}`)).data_text).toBe(data);
  expect((await admin.call("GET", "/events?user_id=bob")).json.errors[0].path).toBe("user_id");
  expect((await admin.call("GET", "/events/evt_nonsense")).status).toBe(404);
});

test("pages of the journal and of each filter hold exactly the caller's events, however uneven the groups", async () => {
  const groups = [];
  for (let index = 0; index < 12; index++) groups.push(await createGroup(service));
  const mine = groups.filter((_, index) => index % 3 !== 1);
  const admin = await createAdmin(service, mine);
  const events = Array.from({ length: 300 }, (_, index) =>
    joined(groups[index % 2 ? 0 : ((index * index) % 23) % 12], index % 5, index % 7 ? {} : { type: "user.left" }),
  );
  const { ids } = await service.operator.post("/events", events);
  await expect.poll(async () => (await admin.get("/statistics")).events.total).toBeGreaterThan(0);
  const expected = (passes) => ids.filter((_, at) => mine.includes(events[at].group_id) && passes(events[at]));

  for (const limit of [13, 100]) {
    expect(await readAll(admin, `/journal?limit=${limit}`)).toEqual(expected(() => true));
    expect(await readAll(admin, `/events?limit=${limit}`)).toEqual(expected(() => true).reverse());
  }
  const filters = {
    "type=User.Left": ({ type }) => type === "user.left",
    [`group_id=${groups[0]}&type=user.left`]: (event) => event.group_id === groups[0] && event.type === "user.left",
    [`group_id=${groups[2]}&type=user.joined`]: (event) => event.group_id === groups[2] && event.type === "user.joined",
    [`group_id=${groups[1]}`]: () => false,
    "user_id=0": ({ data }) => data.user.id === 0,
  };
  for (const [query, passes] of Object.entries(filters)) {
    expect(await readAll(admin, `/events?limit=11&${query}`), query).toEqual(expected(passes).reverse());
  }
});
