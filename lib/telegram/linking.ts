import { z } from "zod";
import { type Caller, requireAccount } from "@/lib/accounts/access";
import { audit } from "@/lib/accounts/audit";
import { callerOf } from "@/lib/accounts/authenticate";
import { hashToken, randomToken } from "@/lib/accounts/tokens";
import { requireBot, rethrowBotFailure } from "@/lib/outbound/bot-api";
import type { Queryable } from "@/lib/platform/database";
import { AppError } from "@/lib/platform/errors";
import { timeText } from "@/lib/platform/fields";
import type { User } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { endTelegramAccess } from "./access";
import { learnUsername } from "./bot";
import { AT_ONCE } from "./chats";
import { storable, type TelegramUser } from "./update";

const PURPOSE = "telegram";
const LIFETIME_MS = 15 * 60_000;

export const startedLink = z.object({
  url: z.string().describe("Opens the bot in Telegram. It works once, and replaces any earlier link."),
  expires_at: timeText,
});
export type StartedLink = z.infer<typeof startedLink>;

export async function startLinking(service: Service, caller: Caller): Promise<StartedLink> {
  requireAccount(caller);
  if (requireBot(service).updates === "off") {
    throw new AppError(
      "conflict",
      text(
        "The bot only sends alerts here, so it can't hear a link being opened.",
        "Bot hanya menghantar amaran di sini, jadi ia tidak dapat mengesan pautan yang dibuka.",
      ),
    );
  }
  const username = await learnUsername(service).catch(rethrowBotFailure);
  const [token, expiresAt] = [randomToken(), new Date(Date.now() + LIFETIME_MS)];
  const mine = { userId: caller.userId, purpose: PURPOSE };
  await service.db.$transaction(async (tx) => {
    await tx.accountToken.deleteMany({ where: mine });
    await tx.accountToken.create({ data: { ...mine, hash: hashToken(token), expiresAt } });
  });
  return { url: `https://t.me/${username}?start=${token}`, expires_at: expiresAt.toISOString() };
}

/** Spends a link's token, and gives the account that made it. */
export async function spendLinkToken(tx: Queryable, token: string): Promise<User | undefined> {
  const where = { hash: hashToken(token), purpose: PURPOSE, expiresAt: { gt: new Date() } };
  const found = await tx.accountToken.findFirst({ where, include: { user: true } });
  const { count } = await tx.accountToken.deleteMany({ where });
  return count > 0 ? found?.user : undefined;
}

export async function endLink(tx: Queryable, caller: Caller): Promise<void> {
  const { count } = await tx.telegramLink.deleteMany({ where: { userId: caller.userId } });
  if (count === 0) return;
  await endTelegramAccess(tx, { userId: caller.userId });
  await audit(tx, caller, "account.telegram_unlinked", caller.userId);
}

export async function link(tx: Queryable, user: User, sender: TelegramUser): Promise<void> {
  await endLink(tx, callerOf(user));
  const name = storable([sender.first_name, sender.last_name].filter(Boolean).join(" "));
  const username = sender.username ? storable(sender.username) : null;
  await tx.telegramLink.create({ data: { userId: user.id, telegramId: sender.id, name, username } });
  await audit(tx, callerOf(user), "account.telegram_linked", user.id, { telegram_id: sender.id });
  // Only a fresh list gives access. Those that named this person go first; the others may have missed a promotion.
  await tx.telegramChat.updateMany({
    where: { checkAt: { gt: new Date() } },
    data: { checkAt: new Date(Date.now() - 60_000) },
  });
  await tx.telegramChat.updateMany({ where: { adminIds: { has: sender.id } }, data: { checkAt: AT_ONCE } });
}

export async function unlinkTelegram(service: Service, caller: Caller): Promise<void> {
  requireAccount(caller);
  await service.db.$transaction((tx) => endLink(tx, caller));
  await service.scheduler.wakeUpkeep();
}
