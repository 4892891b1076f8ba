import { z } from "zod";
import { type Caller, requireAccount, requireOperator } from "@/lib/accounts/access";
import { botApi, requireBot, rethrowBotFailure } from "@/lib/outbound/bot-api";
import { AppError } from "@/lib/platform/errors";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { ALLOWED_UPDATES } from "./update";

export const PUSH_PATH = "/api/v1/telegram/updates";

/** Polling stops for these, until the operator says to try again or the service restarts. */
export const LASTING_PROBLEMS = ["has_webhook", "polled_elsewhere", "bad_token"] as const;
const PROBLEMS = [...LASTING_PROBLEMS, "unreachable"] as const;
export type BotProblem = (typeof PROBLEMS)[number];

export const telegramView = z
  .object({
    bot: z
      .object({
        username: z.string().nullable().describe("Null until Telegram has been reached."),
        updates: z.enum(["poll", "push", "off"]),
        problem: z.enum(PROBLEMS).nullable().describe("Why polling gets no updates. Only an operator is told."),
        push_url: z.string().nullable(),
      })
      .nullable()
      .describe("Null without TELEGRAM_BOT_TOKEN."),
    link: z
      .object({ telegram_id: z.int(), name: z.string(), username: z.string().nullable() })
      .nullable()
      .describe("The Telegram account that yours is linked to."),
  })
  .meta({ id: "Telegram" });
export type TelegramView = z.infer<typeof telegramView>;

/** Asks Telegram for the bot's username, and remembers it. */
export async function learnUsername(service: Service): Promise<string> {
  const { id, username } = await botApi(service).getMe();
  await service.db.telegramBot.upsert({ where: { id }, create: { id, username }, update: { username } });
  return username;
}

export async function getTelegram({ db, settings }: Service, caller: Caller): Promise<TelegramView> {
  requireAccount(caller);
  const { telegram, publicUrl } = settings;
  const stored = telegram && (await db.telegramBot.findUnique({ where: { id: telegram.botId } }));
  const link = await db.telegramLink.findUnique({ where: { userId: caller.userId } });
  const isTold = caller.role === "operator" && telegram?.updates === "poll";
  return {
    bot: telegram
      ? {
          username: stored?.username ?? null,
          updates: telegram.updates,
          problem: isTold ? ((stored?.problem ?? null) as BotProblem | null) : null,
          push_url: telegram.updates === "push" ? publicUrl + PUSH_PATH : null,
        }
      : null,
    link: link && { telegram_id: Number(link.telegramId), name: link.name, username: link.username },
  };
}

/** Never done unasked, since a bot that forwards its own updates would stop getting them. */
async function setWebhook(service: Service, secret: string | undefined): Promise<void> {
  const [api, url] = [botApi(service), service.settings.publicUrl + PUSH_PATH];
  const current = await api.getWebhookInfo().catch(rethrowBotFailure);
  if (current.url && current.url !== url) {
    throw new AppError(
      "conflict",
      text(
        "This bot already has a webhook for another address, which has been left alone.",
        "Bot ini sudah mempunyai webhook untuk alamat lain, dan webhook itu tidak diubah.",
      ),
    );
  }
  // One connection keeps updates in order.
  const options = { secret_token: secret, allowed_updates: ALLOWED_UPDATES, max_connections: 1 };
  await api.setWebhook(url, options).catch(rethrowBotFailure);
}

/** Lets polling start again after a problem or, in push mode, tells Telegram where to post. */
export async function connectBot(service: Service, caller: Caller): Promise<TelegramView> {
  requireOperator(caller);
  const { botId, updates, webhookSecret } = requireBot(service);
  if (updates === "push") await setWebhook(service, webhookSecret);
  if (updates === "poll") await service.db.telegramBot.updateMany({ where: { id: botId }, data: { problem: null } });
  await learnUsername(service).catch(rethrowBotFailure);
  return getTelegram(service, caller);
}
