import { z } from "zod";
import { type Caller, seesGroup } from "@/lib/accounts/access";
import { sql } from "@/lib/platform/database";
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
  const isOwnGroup = seesGroup(caller, sql`c.id`);
  const { cursor, limit } = parseInput(pageQuery, query);
  const [after = Number.MIN_SAFE_INTEGER] = decodeCursor(cursor, numberCursor) ?? [];
  const chats = await db.$queryRaw<ChatView[]>(sql`
    SELECT id::float8, title, is_channel, standing::text AS bot FROM telegram_chats c
    WHERE id > ${after} AND (
      (NOT is_channel AND ${isOwnGroup})
      OR (SELECT telegram_id FROM telegram_links WHERE user_id = ${caller.userId}) = ANY (admin_ids)
    )
    ORDER BY c.id LIMIT ${limit + 1}`);
  return toPage(
    chats,
    limit,
    (chat) => chat,
    ({ id }) => [id],
  );
}
