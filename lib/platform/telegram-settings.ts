import { z } from "zod";

export interface TelegramSettings {
  token: string;
  botId: number;
  apiRoot: string;
  updates: "poll" | "push" | "off";
  webhookSecret: string | undefined;
  engineBotIds: number[];
}

const ENGINE_IDS =
  "must list bots' numeric ids, separated by commas. An id is the number that a bot's token starts with";

export const telegramVariables = z
  .object({
    TELEGRAM_BOT_TOKEN: z
      .string()
      .regex(/^(bot)?\d{1,15}:[\w-]+$/, "must be a token from BotFather: a number, a colon, then letters and digits")
      .transform((token) => token.replace(/^bot/, ""))
      .optional(),
    TELEGRAM_API_ROOT: z
      .url({ protocol: /^https?$/, error: "must be an http: or https: URL" })
      .transform((url) => url.replace(/\/+$/, ""))
      .default("https://api.telegram.org"),
    TELEGRAM_UPDATES: z
      .string()
      .toLowerCase()
      .pipe(z.enum(["poll", "push", "off"], "must be poll, push or off"))
      .default("poll"),
    TELEGRAM_WEBHOOK_SECRET: z
      .string()
      .regex(/^[\w-]{1,256}$/, "must be up to 256 letters, digits, hyphens and underscores")
      .optional(),
    TELEGRAM_ENGINE_BOT_IDS: z
      .string()
      .regex(/^[\d\s,]+$/, ENGINE_IDS)
      .transform((ids) => ids.match(/\d+/g)?.map(Number) ?? [])
      .default([]),
  })
  .refine((given) => given.TELEGRAM_UPDATES !== "push" || given.TELEGRAM_WEBHOOK_SECRET, {
    path: ["TELEGRAM_WEBHOOK_SECRET"],
    message: "is required with TELEGRAM_UPDATES=push",
  })
  .refine((given) => given.TELEGRAM_UPDATES !== "push" || given.TELEGRAM_BOT_TOKEN, {
    path: ["TELEGRAM_BOT_TOKEN"],
    message: "is required with TELEGRAM_UPDATES=push",
  })
  .transform((given): TelegramSettings | undefined =>
    given.TELEGRAM_BOT_TOKEN === undefined
      ? undefined
      : {
          token: given.TELEGRAM_BOT_TOKEN,
          botId: Number.parseInt(given.TELEGRAM_BOT_TOKEN, 10),
          apiRoot: given.TELEGRAM_API_ROOT,
          updates: given.TELEGRAM_UPDATES,
          webhookSecret: given.TELEGRAM_WEBHOOK_SECRET,
          engineBotIds: given.TELEGRAM_ENGINE_BOT_IDS,
        },
  );
