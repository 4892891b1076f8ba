import { expect, test } from "vitest";
import { createAdmin, createEndpoint, createGroup, joined, verdict } from "../support/fixtures";
import { receiverForTest, serviceForTest } from "../support/scene";
import { ON_SERVER } from "../support/storage";
import { BOT, BOT_TOKEN, person } from "../telegram/bot-api";
import { botForFile, confirmed, linkAccount } from "../telegram/setting";
import { discordFlood, SECRET_PART, startDiscord, startSlack } from "./stand-ins";

const here = botForFile();

const HOSTILE = "@everyone <!channel> <@123> *bold* `x` [a](https://evil.example/x) evil.example 😀\n# big";

async function stage(title = "Gophers") {
  const groupId = await createGroup(here.service, title);
  const admin = await createAdmin(here.service, [groupId]);
  const log = async (query = "") => (await admin.get(`/deliveries?limit=1000&${query}`)).data;
  return {
    groupId,
    admin,
    log,
    publish: (count, type = "user.joined") =>
      here.service.operator.post(
        "/events",
        Array.from({ length: count }, (_, index) => joined(groupId, index + 1, { type })),
      ),
    async settled(status, count, query = "") {
      await expect.poll(async () => (await log(`status=${status}&${query}`)).length, { interval: 200 }).toBe(count);
      return admin.get(`/deliveries/${(await log(`status=${status}&${query}`))[0].id}`);
    },
  };
}

/** A chat that the admin is a member of. */
async function telegramChat(admin, options = {}) {
  const [chat, user] = [here.telegram.addChat(options), person()];
  chat.set(user, "member");
  await linkAccount(here.telegram, admin, user);
  return Object.assign(chat, { user });
}

test("a member's text can't mention, format or link in any of the three", async () => {
  const { admin, groupId, settled } = await stage("<!here> & co");
  const [slack, discord, chat] = [await startSlack(), await startDiscord(), await telegramChat(admin)];
  await createEndpoint(admin, { kind: "slack", url: slack.url });
  await createEndpoint(admin, { kind: "discord", url: `${discord.url}?thread_id=7` });
  await createEndpoint(admin, { kind: "telegram", chat_id: String(chat.id) });
  const fields = { user: { id: 42, first_name: HOSTILE }, message: { id: 1, text: HOSTILE.repeat(500) } };
  await here.service.operator.post(
    "/verdicts",
    verdict(groupId, { ...fields, decision: { score: 0.9, reason: HOSTILE } }),
  );
  await settled("succeeded", 3);

  const [toSlack, toDiscord, toTelegram] = [slack.messages[0], discord.messages[0], chat.messages[0]];
  for (const text of [slack.texts()[0], toSlack.text, toDiscord.content, toTelegram.text]) {
    expect(text).toContain("(42) sent spam in");
    expect(text).not.toMatch(/@|<!|https:|evil\.example|^#/m);
  }
  expect(toSlack.blocks.slice(0, -1).every(({ text }) => text.type === "plain_text")).toBe(true);
  expect(toSlack).toMatchObject({ mrkdwn: false, unfurl_links: false });
  expect(toDiscord).toMatchObject({ allowed_mentions: { parse: [] }, query: "thread_id=7&wait=true" });
  expect(toDiscord.content.replace(/`[^`]*`/g, "")).not.toMatch(/[*[`]/);
  expect(toTelegram.parse_mode).toBeUndefined();
  const outsideCode = toTelegram.entities.reduceRight(
    (text, { offset, length }) => text.slice(0, offset) + text.slice(offset + length),
    toTelegram.text,
  );
  expect(outsideCode).toMatch(
    /^ \(42\) sent spam in \nReason: \nScore: 90%\nMessage: \nOpen the log: http:\S+\/deliveries\/dlv_\w+$/,
  );
});

test("a chat's URL is kept like a secret, and a withdrawn one is explained", async () => {
  const { admin } = await stage();
  const slack = await startSlack();
  const endpoint = await createEndpoint(admin, { kind: "Slack", url: ` ${slack.url} ` });
  expect(endpoint).toMatchObject({
    url: expect.stringMatching(/:\d+\/\*{8}$/),
    raids_only: false,
    raid_threshold: 20,
    raid_window_seconds: 60,
  });
  await admin.patch(`/endpoints/${endpoint.id}`, { url: endpoint.url, description: "Mods" });
  expect((await admin.post(`/endpoints/${endpoint.id}/test`, { type: "user.banned" })).ok).toBe(true);
  expect(slack.texts()[0]).toMatch(/^Test: Sample Member \(0\) was banned from a sample group\n/);

  slack.scripted.push({ status: 404, body: `no_service for ${slack.url}` });
  const refused = await admin.post(`/endpoints/${endpoint.id}/test`);
  expect(refused).toMatchObject({ ok: false, error: "chat_gone" });
  for (const path of ["/endpoints", `/deliveries/${refused.delivery_id}`, "/audit"]) {
    expect(JSON.stringify(await admin.get(path))).not.toContain(SECRET_PART);
  }
  expect(here.service.output).not.toContain(SECRET_PART);
});

test.each([
  [{ kind: "slack" }, "url"],
  [{ kind: "slack", url: "http://127.0.0.1:1/********" }, "url"],
  [{ kind: "slack", url: "http://127.0.0.1:1/a", headers: { a: "b" } }, "headers"],
  [{ kind: "discord", url: "http://127.0.0.1:1/a", raids_only: true, events: ["user.left"] }, "events"],
  [{ kind: "discord", url: "http://127.0.0.1:1/a", raid_threshold: 1 }, "raid_threshold"],
  [{ kind: "telegram" }, "chat_id"],
  [{ url: "http://127.0.0.1:1/a", raids_only: true }, "raids_only"],
  [{ url: "http://127.0.0.1:1/a", chat_id: 1 }, "chat_id"],
])("%o is refused", async (fields, path) => {
  const { json } = await (await createAdmin(here.service)).call("POST", "/endpoints", {
    events: ["user.joined"],
    ...fields,
  });
  expect(json.errors).toMatchObject([{ path }]);
});

test("a raid is a handful of messages that many deliveries share, while a webhook gets each event", async () => {
  const { admin, groupId, publish, settled, log } = await stage();
  const [slack, receiver] = [await startSlack(), await receiverForTest()];
  const endpoint = await createEndpoint(admin, { kind: "slack", url: slack.url, raid_window_seconds: 4 });
  await createEndpoint(admin, { url: receiver.url });
  await publish(20);
  await expect
    .poll(() => slack.texts())
    .toEqual([expect.stringMatching(/^Possible raid in Gophers: 20 joined \(since /)]);
  await Promise.all([publish(392), publish(88, "user.banned")]);

  const mine = `endpoint_id=${endpoint.id}`;
  const last = await settled("succeeded", 500, mine);
  expect(slack.texts()).toHaveLength(2);
  expect(slack.texts()[1]).toMatch(/^Possible raid has ended in Gophers: 412 joined, 88 banned/);
  expect(slack.texts()[1]).toContain(`/deliveries?${mine}&amp;group_id=${groupId}|Open the log>`);
  expect(last.attempts).toMatchObject([
    { status_code: 200, chat: { shared_by: 481, message: expect.stringContaining("412 joined") } },
  ]);
  await expect.poll(() => receiver.requests.length).toBe(500);

  await admin.post(`/deliveries/${(await log(mine)).at(-1).id}/replay`);
  await expect.poll(() => slack.texts()[2]).toMatch(/^1 \(1\) joined Gophers\n/);
  expect(slack.refused).toBe(0);
});

test("raids-only mode passes over what is no raid, says so, and sends it when it is replayed", async () => {
  const { admin, groupId, publish, settled } = await stage();
  const slack = await startSlack();
  const endpoint = await createEndpoint(admin, {
    kind: "slack",
    url: slack.url,
    raids_only: true,
    raid_threshold: 5,
    raid_window_seconds: 2,
  });
  // Stored together, but they happened hours apart.
  const backlog = [1, 2, 3, 4, 5, 6].map((hour) => joined(groupId, hour, { created_at: `2026-01-01T0${hour}:00:00Z` }));
  await here.service.operator.post("/events", backlog);
  expect(await settled("cancelled", 6)).toMatchObject({ unannounced: true, attempts: [] });
  expect(slack.messages).toEqual([]);

  await publish(5);
  await settled("succeeded", 5);
  expect(slack.texts().map((text) => text.split(" (")[0])).toEqual([
    "Possible raid in Gophers: 5 joined",
    "Possible raid has ended in Gophers: 5 joined",
  ]);
  await admin.post(`/endpoints/${endpoint.id}/replay`, { status: "cancelled" });
  await settled("succeeded", 11);
  expect(slack.texts()[2]).toMatch(/^Gophers: 6 joined\n/);
});

test("a digest waits out a 429, is retried whole, and counts as one failure", async () => {
  const { admin, publish, settled } = await stage();
  const slack = await startSlack();
  const discord = await startDiscord();
  discord.scripted.push(discordFlood(3.5));
  slack.scripted.push(...Array(20).fill(500));
  const limited = await createEndpoint(admin, { kind: "discord", url: discord.url });
  const failing = await createEndpoint(admin, { kind: "slack", url: slack.url });
  await publish(30, "user.banned");
  const { attempts } = await settled("succeeded", 30, `endpoint_id=${limited.id}`);
  expect(attempts.map(({ error, chat }) => [error, chat.shared_by])).toEqual([
    ["rate_limited", 30],
    [null, 30],
  ]);
  expect(discord.messages[0].at - Date.parse(attempts[0].started_at)).toBeGreaterThanOrEqual(3500);
  expect(discord.texts()).toEqual([expect.stringMatching(/^Gophers: 30 banned\n/)]);

  const { status, health } = await admin.get(`/endpoints/${failing.id}`);
  expect(status).toBe("enabled");
  expect(health.consecutive_failures).toBeGreaterThan(0);
  expect(health.consecutive_failures).toBeLessThanOrEqual(slack.refused);
});

test("an owner who loses the group hears nothing of what was being held", async () => {
  const { admin, groupId, publish, settled } = await stage();
  const slack = await startSlack();
  await createEndpoint(admin, { kind: "slack", url: slack.url, raids_only: true });
  await publish(19);
  await here.service.operator.delete(`/groups/${groupId}/admins/${admin.id}`);
  await publish(5);
  await here.service.operator.put(`/groups/${groupId}/admins/${admin.id}`);
  expect((await settled("cancelled", 19)).unannounced).toBe(false);
  expect(slack.messages).toEqual([]);
});

test("a Telegram chat is only for those who belong there, follows its upgrade, and explains a removed bot", async () => {
  const { telegram } = here;
  const { admin } = await stage();
  const choose = (chat_id) => admin.call("POST", "/endpoints", { kind: "telegram", chat_id, events: ["user.joined"] });
  const [foreign, channel] = [telegram.addChat(), telegram.addChat({ type: "channel" })];
  expect((await choose(foreign.id)).json.detail).toContain("Link your Telegram account");
  const chat = await telegramChat(admin, { type: "group" });
  channel.set(chat.user, "member");
  for (const id of [foreign.id, channel.id, foreign.owner.id, -5]) expect((await choose(id)).status).toBe(422);
  expect((await choose(chat.user.id)).status).toBe(201);
  const { id } = (await choose(chat.id)).json;
  expect((await admin.call("PATCH", `/endpoints/${id}`, { chat_id: foreign.id })).status).toBe(422);

  await confirmed(telegram);
  const ping = () => admin.post(`/endpoints/${id}/test`);
  const upgraded = chat.upgrade({ quietly: true });
  expect((await ping()).ok).toBe(true);
  expect(upgraded.messages).toHaveLength(1);
  expect((await admin.get(`/endpoints/${id}`)).chat_id).toBe(upgraded.id);

  upgraded.set(chat.user, "left");
  expect((await ping()).error).toBe("not_in_chat");
  upgraded.set(BOT, "kicked", chat.owner);
  const gone = await ping();
  expect(gone).toMatchObject({ status_code: 403, error: "chat_gone" });
  expect(JSON.stringify(await admin.get(`/deliveries/${gone.delivery_id}`))).not.toContain(BOT_TOKEN);
});

test("the bot stops posting for someone who is demoted or unlinks, until a linked account saves the chat", async () => {
  const { telegram } = here;
  const { admin } = await stage();
  const [channel, user] = [telegram.addChat({ type: "channel" }), person()];
  channel.set(user, "administrator");
  await linkAccount(telegram, admin, user);
  const inChannel = await createEndpoint(admin, { kind: "telegram", chat_id: channel.id });
  const inPrivate = await createEndpoint(admin, { kind: "telegram", chat_id: user.id });
  const errorAt = async ({ id }) => (await admin.post(`/endpoints/${id}/test`)).error;

  channel.set(user, "member");
  expect([await errorAt(inChannel), await errorAt(inPrivate)]).toEqual(["not_in_chat", null]);
  await admin.delete("/telegram/link");
  expect(await errorAt(inPrivate)).toBe("not_in_chat");
  await linkAccount(telegram, admin, channel.owner);
  await admin.patch(`/endpoints/${inChannel.id}`, { chat_id: channel.id });
  expect([await errorAt(inChannel), channel.messages.length]).toEqual([null, 1]);
});

test("an account can send its chats 20 test messages a minute", async () => {
  const [{ admin }, receiver] = [await stage(), await receiverForTest()];
  const { id } = await createEndpoint(admin, { kind: "slack", url: receiver.url });
  const replies = await Promise.all(Array.from({ length: 21 }, () => admin.call("POST", `/endpoints/${id}/test`)));
  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(20).fill(200), 429]);
  expect(receiver.requests).toHaveLength(20);
});

test.runIf(ON_SERVER)(
  "two instances and two endpoints keep to one chat's rate, and a crash loses no summary",
  async () => {
    const first = await serviceForTest();
    const second = await serviceForTest({ env: { DATABASE_URL: first.env.DATABASE_URL } });
    const [groupId, slack] = [await createGroup(first), await startSlack()];
    for (const _ of [1, 2])
      await createEndpoint(first.operator, { kind: "slack", url: slack.url, raids_only: true, raid_window_seconds: 6 });
    await Promise.all(
      Array.from({ length: 60 }, (_, index) =>
        [first, second][index % 2].operator.post("/events", joined(groupId, index)),
      ),
    );
    const count = async (status) => (await second.operator.get(`/deliveries?status=${status}&limit=1000`)).data.length;
    await expect
      .poll(
        async () =>
          new Set((await second.operator.get("/deliveries?status=succeeded&limit=1000")).data.map((d) => d.endpoint_id))
            .size,
      )
      .toBe(2);
    // With nothing in flight, so that the test needn't wait for a lease to run out.
    const pending = async () => (await second.operator.get("/deliveries?status=pending&limit=1000")).data;
    await expect
      .poll(async () => (await pending()).every((d) => Date.parse(d.next_attempt_at) > Date.now()))
      .toBe(true);
    await first.stop("SIGKILL");
    await expect.poll(() => count("succeeded")).toBe(120);
    expect(
      slack.texts().filter((text) => text.startsWith("Possible raid has ended in Gophers: 60 joined")),
    ).toHaveLength(2);
    expect([slack.messages.length, slack.refused]).toEqual([4, 0]);
  },
);
