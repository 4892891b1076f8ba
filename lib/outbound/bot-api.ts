import { Api, type GrammyError } from "grammy";
import { AppError } from "@/lib/platform/errors";
import { perService, type Service } from "@/lib/platform/service";
import type { TelegramSettings } from "@/lib/platform/telegram-settings";
import { text } from "@/lib/platform/text";

/** grammY declares the signal of a polyfill, and takes the standard one. */
export type BotSignal = Parameters<Api["getMe"]>[0];

export function requireBot({ settings }: Pick<Service, "settings">): TelegramSettings {
  if (settings.telegram) return settings.telegram;
  throw new AppError(
    "conflict",
    text(
      "This installation has no Telegram bot. The operator can add one with TELEGRAM_BOT_TOKEN.",
      "Pemasangan ini tiada bot Telegram. Pengendali boleh menambahnya dengan TELEGRAM_BOT_TOKEN.",
    ),
  );
}

/** The operator chooses the API's address, so the address guard doesn't apply to it. */
export function createBotApi(service: Service, timeoutMs: number): Api {
  const { token, apiRoot } = requireBot(service);
  return new Api(token, { apiRoot, timeoutSeconds: timeoutMs / 1000 });
}

export const botApi = perService("bot api", (service) => createBotApi(service, service.settings.timeoutMs));

/** Telegram's answer, if the error is one. By name, since Next.js bundles a second copy of the class. */
export function botRefusal(error: unknown): GrammyError | undefined {
  return (error as Error).name === "GrammyError" ? (error as GrammyError) : undefined;
}

/** For a call that someone is waiting on. */
export function rethrowBotFailure(error: unknown): never {
  const said = botRefusal(error)?.description;
  throw new AppError(
    "unavailable",
    said
      ? text(`Telegram answered: ${said}`, `Telegram menjawab: ${said}`)
      : text(
          "Telegram can't be reached at the moment. Try again shortly.",
          "Telegram tidak dapat dihubungi buat masa ini. Cuba lagi sebentar nanti.",
        ),
  );
}
