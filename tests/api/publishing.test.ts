import { describe, expect, test } from "vitest";
import { createAdmin, createGroup, joined, verdict } from "../support/fixtures";
import { readJournal, watchJournal } from "../support/journal";
import { expectRefusal } from "../support/refusal";
import { serviceForFile, serviceForTest } from "../support/scene";
import { ON_SERVER } from "../support/storage";

const service = serviceForFile();

async function stage() {
  const api = service.operator;
  return { api, groupId: await createGroup(service), stored: await watchJournal(api) };
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe("events", () => {
  test("one or many get 202 with their ids in order, and an unknown group is registered", async () => {
    const { api, stored } = await stage();
    const groupId = -(2 ** 52 - 1);
    const one = await api.call("POST", "/events", joined(groupId, 1));
    const many = await api.call("POST", "/events", [joined(groupId, 2), joined(groupId, 3)]);
    expect([one.status, many.status]).toEqual([202, 202]);

    const events = await stored();
    expect(events.map(({ id }) => id)).toEqual([...one.json.ids, ...many.json.ids]);
    expect(Object.keys(events[0])).toEqual(["id", "type", "created_at", "group_id", "data"]);
    expect(events.map(({ group_id, data }) => [group_id, data.user.id])).toEqual([1, 2, 3].map((id) => [groupId, id]));
    expect(Math.abs(Date.parse(events[0].created_at) - Date.now())).toBeLessThan(600_000);
    expect((await api.get("/groups")).data).toContainEqual(expect.objectContaining({ id: groupId, title: null }));
  });

  const [user, message] = [{ id: 1 }, { id: 2 }];
  test.for([
    ["1.type", { type: "user.promoted" }, /user\.joined/],
    ["1.group_id", { group_id: 2 ** 53 }, /52 bits/],
    ["1.group_id", { group_id: -1.5 }, /whole number/],
    ["1.data", { data: [] }, /an object/],
    ["1.data.user.id", { data: { user: {} } }, /required/],
    ["1.data.user.id", { data: { user: { id: "abc" } } }, /whole number/],
    ["1.created_at", { created_at: "2027-01-15T08:00:00" }, /no UTC offset/],
    ["1.created_at", { created_at: "2027-02-30T08:00:00Z" }, /RFC 3339/],
    ["1.data.until", { type: "user.muted", data: { user, until: "tomorrow" } }, /RFC 3339/],
    ["1.data.decision.score", { type: "message.suspicious", data: { user, message, decision: {} } }, /required/],
    ["1.data.decision.score", { type: "spam.detected", data: { user, message, decision: { score: 98 } } }, /at most 1/],
    ["1.idempotencykey", { idempotencykey: "a" }, /no such field/],
  ])("a batch with a bad %s stores nothing (%#)", async ([path, change, cause]) => {
    const { api, stored } = await stage();
    const reply = await api.call("POST", "/events", [joined(-77), joined(-77, 2, change)]);
    expectRefusal(reply, 422, { code: "invalid_input", path, cause });
    expect(await stored()).toEqual([]);
    expect((await api.get("/groups?limit=1000")).data.map(({ id }) => id)).not.toContain(-77);
  });

  test("plausible spellings mean the same as the clean form", async () => {
    const { api, groupId, stored } = await stage();
    const clean = joined(groupId, 42, { created_at: "2027-01-15T08:00:00.000Z" });
    const bodies = [
      ...[
        { type: "USER.Joined" },
        { type: " user.joined " },
        { group_id: String(groupId) },
        { group_id: ` −${-groupId} ` },
        { idempotency_key: null },
        { created_at: "2027-01-15T16:00:00+08:00" },
        { created_at: "2027-01-15T04:30:00.000000-0330" },
        { created_at: "2027-01-15 08:00:00+00" },
        { created_at: "2027-01-15t08:00:00z" },
      ].map((change) => ({ ...clean, ...change })),
      `\uFEFF${JSON.stringify(clean)}`,
      `${JSON.stringify(clean, null, "\t").replaceAll("\n", "\r\n")}\r\n`,
    ];
    for (const body of bodies) await api.post("/events", body);
    expect(await stored()).toEqual(bodies.map(() => ({ ...clean, id: expect.any(String) })));
  });
});

describe("verdicts", () => {
  const [actor, until] = [{ id: 9, is_bot: true }, "2027-02-01T00:00:00Z"];

  test.for([
    ["ban", "user.banned"],
    ["KICK", "user.kicked"],
    ["mute", "user.muted"],
    ["delete", undefined],
    ["none", undefined],
    [null, undefined],
  ])("the action %s adds %s to the detection", async ([action, type]) => {
    const { api, groupId, stored } = await stage();
    const given = verdict(groupId, { actor, until, decision: { reason: "Scam", action, model: "v2" } });
    const { ids } = await api.post("/verdicts", given);
    const { user, message, decision } = given;
    const events = await stored();
    expect(events.map(({ id }) => id)).toEqual(ids);
    expect(events.map(({ type, data }) => [type, data])).toEqual([
      ["spam.detected", { user, message, decision }],
      ...(type ? [[type, { user, actor, until, reason: "Scam", message: { id: 7 } }]] : []),
    ]);
  });

  test("monitor mode publishes only a suspicion, which needs a score", async () => {
    const { api, groupId, stored } = await stage();
    const watched = verdict(groupId, { mode: "monitor" });
    const reply = await api.call("POST", "/verdicts", [watched, { ...watched, decision: {} }]);
    expectRefusal(reply, 422, { path: "1.decision.score" });
    await api.post("/verdicts", watched);
    expect((await stored()).map(({ type }) => type)).toEqual(["message.suspicious"]);
  });

  test("a repeat returns both ids, and a changed one conflicts", async () => {
    const { api, groupId, stored } = await stage();
    const given = verdict(groupId, { idempotency_key: "v" });
    expect(await api.post("/verdicts", given)).toEqual(await api.post("/verdicts", given));
    expectRefusal(await api.call("POST", "/verdicts", { ...given, until }), 409);
    expect(await stored()).toHaveLength(2);
  });
});

describe("idempotency keys", () => {
  const keyed = (groupId, data) => `{"type":"user.joined","group_id":${groupId},"idempotency_key":"k","data":${data}}`;

  test("a repeat returns the first id, however it is serialised, and a key belongs to its group", async () => {
    const { api, groupId, stored } = await stage();
    const first = await api.post("/events", keyed(groupId, '{"user":{"id":1},"n":"é"}'));
    expect(await api.post("/events", keyed(groupId, '{ "n": "\\u00e9", "user": {"id": 1.0} }'))).toEqual(first);
    expect(await api.post("/events", keyed(groupId - 1, '{"user":{"id":1},"n":"é"}'))).not.toEqual(first);
    expect(await stored()).toHaveLength(2);
  });

  test("different content gets 409, and takes its whole batch with it", async () => {
    const { api, groupId, stored } = await stage();
    await api.post("/events", keyed(groupId, '{"user":{"id":1},"n":9007199254740993}'));
    const other = JSON.stringify(joined(groupId, 5, { idempotency_key: "other" }));
    const changed = keyed(groupId, '{"user":{"id":1},"n":9007199254740992}');
    expectRefusal(await api.call("POST", "/events", `[${other},${changed}]`), 409, {
      code: "idempotency_conflict",
      path: "1.idempotency_key",
    });
    expect(await stored()).toHaveLength(1);
    const { ids } = await api.post("/events", `[${other},${other}]`);
    expect(ids[0]).toBe(ids[1]);
    expect(await stored()).toHaveLength(2);
  });
});

describe("concurrent publishers, on two instances where there is a server", () => {
  async function instances() {
    const second = ON_SERVER && (await serviceForTest({ env: { DATABASE_URL: service.env.DATABASE_URL } }));
    return [service.operator, (second || service).operator];
  }

  test("store each key once, and a conflict fails only its own request", async () => {
    const [{ groupId, stored }, apis] = await Promise.all([stage(), instances()]);
    const publish = (index, key, member) =>
      apis[index % 2].call("POST", "/events", joined(groupId, member, { idempotency_key: key }));
    const [repeats, rivals] = await Promise.all([
      Promise.all(times(50, (key) => Promise.all(times(4, (index) => publish(index, `same ${key}`, key))))),
      Promise.all(times(10, (index) => publish(index, "contested", index))),
    ]);
    for (const replies of repeats) {
      expect(replies.map(({ status, text }) => [status, text])).toEqual(times(4, () => [202, replies[0].text]));
    }
    expect(rivals.map(({ status }) => status).sort()).toEqual([202, ...times(9, () => 409)]);
    expect(await stored()).toHaveLength(51);
  });

  test("never make the journal skip or repeat", async () => {
    const [groupId, otherGroup, apis] = await Promise.all([createGroup(service), createGroup(service), instances()]);
    const reader = await createAdmin(service, [groupId]);
    const published = [];
    let writing = true;
    const writers = Promise.all(
      times(8, async (writer) => {
        for (let round = 0; round < 10; round++) {
          const batch = [joined(otherGroup), ...times(1 + ((writer * round) % 7), () => joined(groupId))];
          published.push(...(await apis[writer % 2].post("/events", batch)).ids.slice(1));
        }
      }),
    ).finally(() => {
      writing = false;
    });

    const seen = [];
    for (let cursor = "", last = false; !last; ) {
      last = !writing;
      const read = await readJournal(reader, { cursor, limit: 23 });
      seen.push(...read.events.map(({ id }) => id));
      cursor = read.cursor;
    }
    await writers;
    expect(seen.toSorted()).toEqual(published.toSorted());
    expect(seen).toEqual((await readJournal(reader)).events.map(({ id }) => id));
  });
});

test("once an event is pruned, a cursor before it gets 410 and its key is free again", async () => {
  const { operator: api } = await serviceForTest({ env: { TELM_RETENTION: "1s" } });
  const { cursor: before } = await readJournal(api);
  const first = await api.post("/events", joined(-1, 1, { idempotency_key: "k" }));
  const { next_cursor: after } = await api.get("/journal");

  await expect.poll(async () => (await api.get("/journal")).data).toEqual([]);
  expectRefusal(await api.call("GET", `/journal?cursor=${before}`), 410, { code: "cursor_expired" });
  const second = await api.post("/events", joined(-1, 2, { idempotency_key: "k" }));
  expect(second).not.toEqual(first);
  expect((await api.get(`/journal?cursor=${after}`)).data.map(({ id }) => id)).toEqual(second.ids);
});
