import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { readSettings } from "../../lib/platform/settings";
import { alterDatabase } from "../support/alter-database";
import { createAdmin, createEndpoint, createGroup } from "../support/fixtures";
import { scene, serviceForTest } from "../support/scene";
import { ON_SERVER, runSql } from "../support/storage";
import { BOT_TOKEN, person } from "./bot-api";
import { botApiForTest, botForTest, confirmed, eventsOf, groupIdsOf, linkAccount } from "./setting";

const problemOf = async (service) => (await service.operator.get("/telegram")).bot.problem;
const typesIn = async (service, chat) => (await eventsOf(service.operator, chat.id)).map(({ type }) => type).sort();
const polling = (telegram) => expect.poll(() => telegram.calls).toContain("getUpdates");

test.each([
  [{ TELEGRAM_BOT_TOKEN: "my-bot" }, "TELEGRAM_BOT_TOKEN must"],
  [{ TELEGRAM_BOT_TOKEN: BOT_TOKEN, TELEGRAM_UPDATES: "push" }, "TELEGRAM_WEBHOOK_SECRET is required"],
  [{ TELEGRAM_UPDATES: "webhook" }, "TELEGRAM_UPDATES must"],
  [{ TELEGRAM_ENGINE_BOT_IDS: "@engine_bot" }, "TELEGRAM_ENGINE_BOT_IDS must"],
])("%o stops the start", (env, message) => {
  expect(() => readSettings({ TELEGRAM_API_ROOT: "http://127.0.0.1:1", ...env })).toThrow(message);
});

test("a ban's wait survives a crash, even when its lifting is still at Telegram", async () => {
  const { telegram, service } = await botForTest();
  await polling(telegram);
  const [chat, kicked] = [telegram.addChat(), person()];
  const { date } = chat.set(kicked, "kicked", chat.owner).chat_member;
  chat.set(person(), "kicked", chat.owner);
  await confirmed(telegram);
  await service.stop("SIGKILL");
  chat.set(kicked, "left", chat.owner, date + 1);
  await sleep(3000);
  await service.start();
  await expect.poll(() => typesIn(service, chat)).toEqual(["user.banned", "user.kicked"]);
});

test("an update that can't be stored stays at Telegram until it can", async () => {
  const { telegram, service } = await botForTest();
  await polling(telegram);
  await alterDatabase(service, "ALTER TABLE events ADD CONSTRAINT refused CHECK (false)");
  const chat = telegram.addChat();
  const join = chat.set(person(), "member");
  await expect.poll(() => service.output).toContain("updates could not be received");
  // The second of these polls begins only after the first has been answered.
  const callsBefore = telegram.calls.length;
  await expect
    .poll(() => telegram.calls.slice(callsBefore).filter((call) => call === "getUpdates").length)
    .toBeGreaterThan(1);
  expect(telegram.pending).toContain(join);

  await alterDatabase(service, "ALTER TABLE events DROP CONSTRAINT refused");
  await confirmed(telegram);
  expect(await typesIn(service, chat)).toEqual(["user.joined"]);
});

test("with updates off the bot only sends, and an admin may choose only its own groups", async () => {
  const { telegram, service } = await botForTest({ TELEGRAM_UPDATES: "off" });
  const chat = telegram.addChat();
  await service.operator.put(`/groups/${chat.id}`, { title: chat.title });
  const admin = await createAdmin(service, [chat.id]);
  const choose = (chat_id) => createEndpoint(admin, { kind: "telegram", chat_id });
  await expect(choose(await createGroup(service))).rejects.toThrow("not one of your groups");
  expect((await admin.post(`/endpoints/${(await choose(chat.id)).id}/test`)).ok).toBe(true);
  expect((await admin.call("POST", "/telegram/link")).status).toBe(409);
  expect(telegram.calls).toEqual(["sendMessage"]);
});

test("a bot that is someone else's is left alone, and the operator is told and can try again", async () => {
  const telegram = await botApiForTest();
  telegram.webhook = { url: "https://example.com/bot" };
  const service = await serviceForTest({ env: telegram.env });
  await expect.poll(() => problemOf(service)).toBe("has_webhook");
  expect(telegram.calls).toEqual(["getWebhookInfo"]);
  expect(service.output).toContain("the bot has a webhook");
  const admin = await createAdmin(service);
  expect((await admin.get("/telegram")).bot.problem).toBeNull();
  expect((await admin.call("POST", "/telegram/connect")).status).toBe(403);

  Object.assign(telegram, { webhook: undefined, hasRival: true });
  await service.operator.post("/telegram/connect");
  await expect.poll(() => problemOf(service)).toBe("polled_elsewhere");
  // Longer than the poller takes to look at its lease again.
  await sleep(2500);
  expect(telegram.conflicts).toBe(3);

  telegram.hasRival = false;
  await service.operator.post("/telegram/connect");
  const chat = telegram.addChat();
  await expect.poll(() => groupIdsOf(service.operator)).toEqual([chat.id]);

  telegram.outage = [502, "Bad Gateway"];
  chat.set(person(), "member");
  await expect.poll(() => problemOf(service)).toBe("unreachable");
  telegram.outage = undefined;
  await confirmed(telegram);
  expect(await typesIn(service, chat)).toEqual(["user.joined"]);
  expect(await problemOf(service)).toBeNull();
  expect(service.output).not.toContain(BOT_TOKEN);
});

test("pushed updates need the secret, may repeat or come out of order, and outlast a silent Telegram", async () => {
  const secret = "push-secret_1";
  const { telegram, service } = await botForTest({ TELEGRAM_UPDATES: "push", TELEGRAM_WEBHOOK_SECRET: secret });
  const push = async (update, token = secret) => {
    const headers = token ? { "x-telegram-bot-api-secret-token": token } : {};
    return (
      await fetch(`${service.url}/api/v1/telegram/updates`, { method: "POST", headers, body: JSON.stringify(update) })
    ).status;
  };
  expect(telegram.calls).toEqual([]);
  telegram.webhook = { url: "https://example.com/bot" };
  expect((await service.operator.call("POST", "/telegram/connect")).status).toBe(409);
  telegram.webhook = undefined;
  await service.operator.post("/telegram/connect");
  expect(telegram.webhook).toMatchObject({ url: `${service.url}/api/v1/telegram/updates`, secret_token: secret });
  expect(telegram.webhook.allowed_updates).toContain("chat_member");

  telegram.outage = "silent";
  const [chat, member] = [telegram.addChat(), person()];
  const [join, ban, lift] = [
    chat.set(member, "member"),
    chat.set(member, "kicked", chat.owner),
    chat.set(member, "left", chat.owner),
  ];
  expect([await push(join, ""), await push(join, "wrong"), await push({ chat_member: 1 })]).toEqual([401, 401, 422]);
  expect(await groupIdsOf(service.operator)).toEqual([]);
  const updates = [chat.added, join, join, lift, ban, ban, { update_id: 1, poll: {} }];
  expect(await Promise.all(updates.map((update) => push(update)))).toEqual(updates.map(() => 200));

  const { publish, settled } = await scene(service);
  await publish();
  await settled("succeeded");
  await expect.poll(() => typesIn(service, chat)).toEqual(["user.joined", "user.kicked"]);
  expect(telegram.calls).not.toContain("getUpdates");
});

test.runIf(ON_SERVER)(
  "one of two instances polls, the other takes over, and the hourly check finds a demotion",
  async () => {
    const { telegram, service } = await botForTest();
    await polling(telegram);
    const { DATABASE_URL } = service.env;
    const second = await serviceForTest({ env: { ...telegram.env, DATABASE_URL } });
    const [chat, admin] = [telegram.addChat(), await createAdmin(second)];
    await linkAccount(telegram, admin, chat.owner);
    await expect.poll(() => groupIdsOf(admin)).toEqual([chat.id]);

    await service.stop();
    chat.set(person(), "member");
    await expect.poll(() => typesIn(second, chat)).toEqual(["user.joined"]);
    expect(telegram.conflicts).toBe(0);

    chat.members.delete(chat.owner.id);
    await runSql(DATABASE_URL, "UPDATE telegram_chats SET check_at = check_at - interval '1 hour'");
    await expect.poll(() => groupIdsOf(admin)).toEqual([]);
  },
);
