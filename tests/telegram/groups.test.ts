import { expect, test } from "vitest";
import { createAdmin, createEndpoint, createGroup, joined } from "../support/fixtures";
import { receiverForTest } from "../support/scene";
import { BOT, person } from "./bot-api";
import { botForFile, confirmed, eventsOf, groupIdsOf, linkAccount, openLink } from "./setting";

const ENGINE = { id: 555, is_bot: true, first_name: "Engine" };
const here = botForFile({ TELEGRAM_ENGINE_BOT_IDS: "444, 555" });

const standing = async (chat) =>
  (await here.service.operator.get("/telegram/chats?limit=1000")).data.find(({ id }) => id === chat.id)?.bot;
const titleOf = async (id) =>
  (await here.service.operator.get("/groups?limit=1000")).data.find((group) => group.id === id)?.title;

test("members' comings and goings become events, once each", async () => {
  const { telegram, service } = here;
  const chat = telegram.addChat();
  const [banned, kicked, spammer, late] = [person("Nul\u0000 \ud83d"), person(), person(), person()];
  const join = chat.set(banned, "member");
  const ban = chat.set(banned, { status: "kicked", until_date: 1_900_000_000 }, chat.owner);
  chat.set(kicked, { status: "kicked", until_date: 1_900_000_000 }, chat.owner);
  chat.set(kicked, "left", chat.owner);
  chat.set(spammer, "kicked", ENGINE);
  // A backlog brings these together, though they were a minute apart.
  chat.set(late, "kicked", chat.owner, ban.chat_member.date - 60);
  chat.set(late, "left", chat.owner);
  await confirmed(telegram);
  for (const update of [join, ban]) telegram.repeat(update);
  chat.set(chat.owner, "left");

  await expect.poll(async () => (await eventsOf(service.operator, chat.id)).length).toBe(5);
  const events = await eventsOf(service.operator, chat.id);
  expect(events.map(({ type, data }) => [type, data])).toEqual(
    expect.arrayContaining([
      ["user.joined", { user: banned }],
      ["user.left", { user: chat.owner }],
      ["user.banned", { user: banned, actor: chat.owner, until: "2030-03-17T17:46:40.000Z" }],
      ["user.kicked", { user: kicked, actor: chat.owner }],
      ["user.banned", { user: late, actor: chat.owner }],
    ]),
  );
  expect(Date.parse(events[0].created_at)).toBe(join.chat_member.date * 1000);
});

test("a group appears with the bot, follows its title, and says where the bot stands; a channel is no group", async () => {
  const { telegram, service } = here;
  const channel = telegram.addChat({ type: "channel" });
  channel.set(person(), "member");
  const chat = telegram.addChat({ bot: "member" });
  await expect.poll(() => standing(chat)).toBe("member");
  expect(await titleOf(chat.id)).toBe("Gophers");
  expect(await groupIdsOf(service.operator)).not.toContain(channel.id);

  chat.title = "Rustaceans";
  chat.say(chat.owner, { new_chat_title: chat.title });
  chat.set(BOT, "administrator", chat.owner);
  await expect.poll(() => standing(chat)).toBe("admin");
  expect(await titleOf(chat.id)).toBe("Rustaceans");
  chat.set(BOT, "kicked", chat.owner);
  await expect.poll(() => standing(chat)).toBe("absent");
});

test("a supergroup keeps its endpoints, admins and history, and the old id goes on working", async () => {
  const { telegram, service } = here;
  const { operator } = service;
  const old = telegram.addChat({ type: "group" });
  await confirmed(telegram);
  const [admin, receiver] = [await createAdmin(service, [old.id]), await receiverForTest()];
  const endpoint = await createEndpoint(admin, { url: receiver.url, group_ids: [old.id] });
  old.set(person(), "member");
  const current = old.upgrade();
  current.set(person(), "member");
  await confirmed(telegram);
  await operator.post("/events", joined(old.id));
  await expect
    .poll(() => receiver.requests.map(({ json }) => json.group_id).sort())
    .toEqual([old.id, old.id, current.id].sort());

  expect((await admin.get("/groups")).data).toMatchObject([{ id: current.id, former_id: old.id, title: "Gophers" }]);
  expect(await groupIdsOf(operator)).not.toContain(old.id);
  expect((await admin.get(`/endpoints/${endpoint.id}`)).group_ids).toEqual([current.id]);
  for (const id of [old.id, current.id]) expect((await admin.get(`/deliveries?group_id=${id}`)).data).toHaveLength(3);

  const [newcomer, second] = [await createAdmin(service, [current.id]), await receiverForTest()];
  expect(await eventsOf(newcomer, old.id, current.id)).toHaveLength(3);
  await createEndpoint(newcomer, { url: second.url, group_ids: [current.id] });
  await operator.delete(`/groups/${current.id}/admins/${admin.id}`);
  await operator.post("/events", joined(old.id));
  await expect.poll(() => second.requests.length).toBe(1);
  expect(receiver.requests).toHaveLength(3);
  expect((await admin.get("/deliveries")).data).toEqual([]);
  expect(await eventsOf(admin, old.id, current.id)).toEqual([]);
});

test("a linked account's groups follow Telegram's admins, and leave what an operator gave alone", async () => {
  const { telegram, service } = here;
  const aisha = person();
  const [owned, joinedOnly, quiet] = [
    telegram.addChat({ owner: aisha }),
    telegram.addChat(),
    telegram.addChat({ type: "group" }),
  ];
  joinedOnly.set(aisha, "member");
  await confirmed(telegram);
  // No update says so, as when the service was off for more than a day.
  quiet.members.set(aisha.id, { user: aisha, status: "administrator" });
  const moved = quiet.upgrade({ quietly: true });
  const given = await createGroup(service);
  const admin = await createAdmin(service, [given]);
  const hasGroups = (...ids) =>
    expect.poll(async () => (await groupIdsOf(admin)).sort()).toEqual([given, ...ids].sort());

  expect(await linkAccount(telegram, admin, aisha)).toContain(admin.email);
  expect((await admin.get("/telegram")).link).toEqual({ telegram_id: aisha.id, name: "Aïsha", username: null });
  await hasGroups(owned.id, moved.id);
  joinedOnly.set(aisha, "administrator", joinedOnly.owner);
  await hasGroups(owned.id, moved.id, joinedOnly.id);

  const endpoint = await createEndpoint(admin, { url: (await receiverForTest()).url });
  await admin.post(`/endpoints/${endpoint.id}/pause`);
  await service.operator.post("/events", joined(joinedOnly.id));
  joinedOnly.set(aisha, "member", joinedOnly.owner);
  await hasGroups(owned.id, moved.id);
  joinedOnly.set(aisha, "administrator", joinedOnly.owner);
  await expect.poll(async () => (await admin.get("/deliveries")).data).toMatchObject([{ status: "cancelled" }]);

  owned.set(BOT, "left", aisha);
  await hasGroups(moved.id, joinedOnly.id);
  await service.operator.put(`/groups/${moved.id}/admins/${admin.id}`);
  await admin.delete("/telegram/link");
  await hasGroups(moved.id);
});

test("a link works once, can't take another account's Telegram, and is undone from the chat", async () => {
  const { telegram, service } = here;
  const [first, second, aisha] = [await createAdmin(service), await createAdmin(service), person()];
  const { url } = await first.post("/telegram/link");
  expect(url).toMatch(/^https:\/\/t\.me\/telm_test_bot\?start=[\w-]{20,64}$/);
  await openLink(telegram, aisha, url);
  expect(await openLink(telegram, person(), url)).toContain("get a new link");
  expect(await linkAccount(telegram, second, aisha)).toContain("linked to another account");
  expect((await first.get("/telegram")).link.telegram_id).toBe(aisha.id);
  expect((await second.get("/telegram")).link).toBeNull();

  telegram.privateChat(aisha).say(aisha, { text: "/unlink" });
  await expect.poll(async () => (await first.get("/telegram")).link).toBeNull();
});

test("a linked owner hears on Telegram that an endpoint is failing, and that it has recovered", async () => {
  const { telegram, service } = here;
  const [groupId, aisha, receiver] = [await createGroup(service), person(), await receiverForTest(500)];
  const admin = await createAdmin(service, [groupId]);
  await linkAccount(telegram, admin, aisha);
  const endpoint = await createEndpoint(admin, { url: receiver.url });
  const told = () =>
    telegram
      .privateChat(aisha)
      .messages.slice(1)
      .map(({ text }) => text);
  await service.operator.post("/events", joined(groupId));
  await expect.poll(told).toEqual([expect.stringMatching(/^Endpoint failing/)]);
  expect(told()[0]).toContain(`/endpoints/${endpoint.id}`);
  receiver.answer = 200;
  await service.operator.post("/events", joined(groupId));
  await expect.poll(() => told()[1]).toMatch(/^Endpoint recovered/);
});
