import { idsOfGroup } from "@/lib/accounts/group-moves";
import { type ChatMember, isAdmin, isIn } from "@/lib/outbound/chat-members";
import type { Queryable } from "@/lib/platform/database";
import type { BotStanding, TelegramChat } from "@/lib/platform/generated/client";
import { endTelegramAccess } from "./access";
import { type Chat, isGroup } from "./update";

/** As a time to check a chat: ahead of every hourly check, whatever any clock says. */
export const AT_ONCE = new Date(0);

export function standingOf(bot: ChatMember): BotStanding {
  if (isAdmin(bot)) return "admin";
  return isIn(bot) ? "member" : "absent";
}

/** News from a chat that the bot was thought to have left is a reason to check. */
export function isUpToDate(known: TelegramChat | null, { title }: Chat): boolean {
  return known !== null && known.checkAt !== null && known.title === title;
}

/** Registers a chat or follows its title. Says false for the id that a group had before it became a supergroup. */
export async function noteChat(tx: Queryable, chat: Chat): Promise<boolean> {
  const { id, title } = chat;
  if (isUpToDate(await tx.telegramChat.findUnique({ where: { id } }), chat)) return true;
  const ids = await idsOfGroup(tx, id);
  if (ids[0] !== id) return false;
  await tx.telegramChat.upsert({
    where: { id },
    create: { id, title, isChannel: !isGroup(chat), standing: "member", adminIds: [], checkAt: AT_ONCE },
    update: { title, checkAt: AT_ONCE },
  });
  if (!isGroup(chat)) return true;
  await tx.group.createMany({ data: { id }, skipDuplicates: true });
  if (title) await tx.group.updateMany({ where: { id: { in: ids } }, data: { title } });
  return true;
}

/** Without the bot, nothing says who a group's admins are, so access that followed them ends. */
export async function setStanding(tx: Queryable, id: number, standing: BotStanding): Promise<void> {
  const isGone = standing === "absent";
  await tx.telegramChat.updateMany({
    where: { id },
    data: isGone ? { standing, adminIds: [], checkAt: null } : { standing, checkAt: AT_ONCE },
  });
  if (isGone) await endTelegramAccess(tx, { groupId: id });
}
