// Deals with one update, polled or pushed. When `receiveUpdate` resolves, all that follows from it is in the database.
import { KEY_SEPARATOR } from "@/lib/events/schemas";
import { botApi, requireBot } from "@/lib/outbound/bot-api";
import { isAdmin } from "@/lib/outbound/chat-members";
import type { Queryable } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";
import { endTelegramAccess } from "./access";
import { KICK_WITHIN_MS, noteBan } from "./bans";
import { AT_ONCE, isUpToDate, noteChat, setStanding, standingOf } from "./chats";
import { commandOf, runCommand } from "./commands";
import { eventOf, liftsBan } from "./membership";
import { moveGroup } from "./move-group";
import { publishOnce } from "./publish";
import { isGroup, type MemberChange, type Message, type Update } from "./update";

/** Twice as long as Telegram keeps an update. After a week without one, it may start its ids anywhere. */
const REMEMBERED_MS = 2 * 86_400_000;

/** Makes an update's changes together with the note that they were made, unless they have been. */
function once<Result>(
  service: Service,
  updateId: number,
  change: (tx: Queryable) => Promise<Result>,
): Promise<Result | undefined> {
  const data = { botId: requireBot(service).botId, updateId };
  return service.db.$transaction(async (tx) => {
    const { count } = await tx.telegramUpdate.createMany({ data, skipDuplicates: true });
    return count > 0 ? change(tx) : undefined;
  });
}

async function receiveMemberChange(service: Service, updateId: number, change: MemberChange): Promise<void> {
  const { db, scheduler } = service;
  const { botId, engineBotIds } = requireBot(service);
  if (await db.telegramUpdate.findUnique({ where: { botId_updateId: { botId, updateId } } })) return;
  const { chat, date, old_chat_member: before, new_chat_member: after } = change;
  const key = ["telegram", botId, updateId, date].join(KEY_SEPARATOR);
  const origin = { key, chatId: chat.id, happenedAt: new Date(date * 1000) };
  const event = eventOf(change, engineBotIds);
  const ban = event?.type === "user.banned" ? event.data : undefined;
  // First, because a crash after it is repaired by the repeat, and its key keeps that from publishing twice.
  if (event && !ban) await publishOnce(service, origin, event);

  const adminsChanged = isAdmin(before) !== isAdmin(after);
  await once(service, updateId, async (tx) => {
    await noteChat(tx, chat);
    if (ban || liftsBan(change)) await noteBan(tx, origin, updateId, after.user.id, ban);
    if (!adminsChanged) return;
    // A promotion waits for Telegram's list, so that one which arrives after its demotion gives nothing.
    await tx.telegramChat.updateMany({ where: { id: chat.id }, data: { checkAt: AT_ONCE } });
    if (isAdmin(after)) return;
    await endTelegramAccess(tx, { groupId: chat.id, user: { telegram: { telegramId: after.user.id } } });
  });
  if (adminsChanged) await scheduler.wakeUpkeep();
  // A little late, since the wait is on the database's clock.
  if (ban) await scheduler.wakeUpkeep(KICK_WITHIN_MS + 50);
}

async function receiveMessage(service: Service, updateId: number, message: Message): Promise<void> {
  const { db, log, scheduler } = service;
  const chat = { ...message.chat, title: message.new_chat_title ?? message.chat.title };
  const command = commandOf(message);
  if (command) {
    const answer = await once(service, updateId, (tx) => runCommand(tx, command));
    await scheduler.wakeUpkeep();
    if (!answer) return;
    await botApi(service)
      .sendMessage(chat.id, answer)
      .catch((error: unknown) => log.warn({ err: error }, "The bot's answer could not be sent"));
    return;
  }
  if (!isGroup(chat)) return;
  const { migrate_from_chat_id: formerId = chat.id, migrate_to_chat_id: currentId = chat.id } = message;
  if (formerId === currentId && isUpToDate(await db.telegramChat.findUnique({ where: { id: chat.id } }), chat)) return;
  await once(service, updateId, async (tx) => {
    await noteChat(tx, chat);
    if (formerId !== currentId) await moveGroup(tx, formerId, currentId);
  });
  await scheduler.wakeUpkeep();
}

export async function receiveUpdate(service: Service, update: Update): Promise<void> {
  const { update_id: updateId, chat_member: change, my_chat_member: own, message } = update;
  if (change && isGroup(change.chat)) await receiveMemberChange(service, updateId, change);
  if (message) await receiveMessage(service, updateId, message);
  if (!own || own.chat.type === "private") return;
  await once(service, updateId, async (tx) => {
    if (await noteChat(tx, own.chat)) await setStanding(tx, own.chat.id, standingOf(own.new_chat_member));
  });
  await service.scheduler.wakeUpkeep();
}

/** The chore that drops what no update can refer to any more. */
export async function forgetUpdates({ db }: Service): Promise<boolean> {
  const receivedAt = { lt: new Date(Date.now() - REMEMBERED_MS) };
  await db.telegramUpdate.deleteMany({ where: { receivedAt } });
  await db.telegramBan.deleteMany({ where: { dueAt: null, receivedAt } });
  return false;
}
