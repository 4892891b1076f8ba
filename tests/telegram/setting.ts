import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { serviceForTest } from "../support/scene";
import { startService } from "../support/service";
import { startBotApi } from "./bot-api";

export async function botApiForTest() {
  const telegram = await startBotApi();
  onTestFinished(() => telegram.close());
  return telegram;
}

export async function botForTest(env = {}) {
  const telegram = await botApiForTest();
  return { telegram, service: await serviceForTest({ env: { ...telegram.env, ...env } }) };
}

/** One service with a polling bot for a whole test file. The objects are filled in before the first test. */
export function botForFile(env = {}) {
  const shared = {};
  beforeAll(async () => {
    shared.telegram = await startBotApi();
    shared.service = await startService({ env: { ...shared.telegram.env, ...env } });
    await vi.waitUntil(() => shared.telegram.calls.includes("getUpdates"), 30_000);
  });
  afterAll(async () => {
    await shared.service?.close();
    await shared.telegram?.close();
  });
  return shared;
}

export const confirmed = (telegram) => expect.poll(() => telegram.pending).toEqual([]);

export async function eventsOf(api, ...groupIds) {
  return (await api.get("/journal?limit=1000")).data.filter(({ group_id }) => groupIds.includes(group_id));
}

export const groupIdsOf = async (api) => (await api.get("/groups?limit=1000")).data.map(({ id }) => id);

/** Opens a link to the bot as this person, and gives the bot's answer. */
export async function openLink(telegram, user, url) {
  const chat = telegram.privateChat(user);
  const before = chat.messages.length;
  chat.say(user, { text: `/start ${new URL(url).searchParams.get("start")}` });
  await expect.poll(() => chat.messages.length).toBe(before + 1);
  return chat.messages.at(-1).text;
}

export async function linkAccount(telegram, api, user) {
  return openLink(telegram, user, (await api.post("/telegram/link")).url);
}
