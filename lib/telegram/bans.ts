// Telegram has no kick: clients ban a member and lift the ban at once. So a ban waits here to see which it is.
import { type Queryable, sql } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";
import type { PunishmentData } from "@/lib/protocol/events";
import { type Origin, publishOnce } from "./publish";

export const KICK_WITHIN_MS = 3000;
const BANS_IN_A_SLICE = 100;

/** Without `ban`, it notes that a ban was lifted. Pushed updates can come in any order, so that is kept too. */
export async function noteBan(
  tx: Queryable,
  { key, chatId, happenedAt }: Origin,
  updateId: number,
  memberId: number,
  ban?: PunishmentData,
): Promise<void> {
  await tx.$executeRaw(sql`
    INSERT INTO telegram_bans (key, chat_id, member_id, update_id, happened_at, data, due_at)
    VALUES (${key}, ${chatId}, ${memberId}, ${updateId}, ${happenedAt}, ${ban ? JSON.stringify(ban) : null},
      date_trunc('milliseconds', now()) + ${ban ? KICK_WITHIN_MS : null}::int * interval '1 ms')
    ON CONFLICT DO NOTHING`);
}

export async function isBanWaiting(db: Queryable): Promise<boolean> {
  return (await db.telegramBan.findFirst({ where: { dueAt: { not: null } }, select: { key: true } })) !== null;
}

/** The chore that publishes bans whose wait is over, and says whether more are. */
export async function settleBans(service: Service): Promise<boolean> {
  const { db, settings } = service;
  if (!settings.telegram) return false;
  // After a restart the lifting may still be at Telegram, so while polling works, a wait ends only once it has caught up.
  const heardThrough =
    settings.telegram.updates === "poll"
      ? sql`coalesce((SELECT caught_up_at FROM telegram_bots WHERE id = ${settings.telegram.botId} AND problem IS NULL), now())`
      : sql`now()`;
  const bans = await db.$queryRaw<(Origin & { data: string; lifted: boolean })[]>(sql`
    SELECT key, chat_id::float8 AS "chatId", happened_at AS "happenedAt", data, EXISTS (
      SELECT FROM telegram_bans l
      WHERE (l.chat_id, l.member_id) = (b.chat_id, b.member_id) AND l.data IS NULL AND l.update_id > b.update_id
        AND l.happened_at <= b.happened_at + ${KICK_WITHIN_MS} * interval '1 ms'
    ) AS lifted
    FROM telegram_bans b WHERE due_at <= ${heardThrough} ORDER BY due_at LIMIT ${BANS_IN_A_SLICE}`);
  if (bans.length === 0) return false;
  await Promise.all(
    bans.map(({ lifted, data: stored, ...origin }) => {
      const data: PunishmentData = JSON.parse(stored);
      return lifted
        ? publishOnce(service, origin, { type: "user.kicked", data: { ...data, until: undefined } })
        : publishOnce(service, origin, { type: "user.banned", data });
    }),
  );
  await db.telegramBan.deleteMany({ where: { key: { in: bans.map(({ key }) => key) } } });
  return bans.length === BANS_IN_A_SLICE;
}
