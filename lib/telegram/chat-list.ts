import { z } from "zod";
import { type Caller, visibleGroups } from "@/lib/accounts/access";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, numberCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";

export const chatView = z
  .object({
    id: z.int(),
    title: z.string(),
    is_channel: z.boolean(),
    bot: z.enum(["admin", "member", "absent"]).describe("Only a bot that is an admin sees joins, bans and mutes."),
  })
  .meta({ id: "TelegramChat" });
export type ChatView = z.infer<typeof chatView>;

/** The chats that the bot knows: the caller's groups, and channels that the caller's Telegram account administers. */
export async function listChats({ db }: Service, caller: Caller, query: unknown): Promise<Page<ChatView>> {
  const visible = visibleGroups(caller);
  const { cursor, limit } = parseInput(pageQuery, query);
  const groups = await db.group.findMany({ where: visible, select: { id: true } });
  const link = await db.telegramLink.findUnique({ where: { userId: caller.userId } });
  const chats = await db.telegramChat.findMany({
    where: {
      id: { gt: decodeCursor(cursor, numberCursor)?.[0] },
      OR: [{ id: { in: groups.map(({ id }) => id) } }, ...(link ? [{ adminIds: { has: link.telegramId } }] : [])],
    },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  return toPage(
    chats,
    limit,
    ({ id, title, isChannel, standing }) => ({ id: Number(id), title, is_channel: isChannel, bot: standing }),
    ({ id }) => [Number(id)],
  );
}
