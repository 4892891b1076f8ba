import { timingSafeEqual } from "node:crypto";
import { hashToken } from "@/lib/accounts/tokens";
import { AppError, notFound } from "@/lib/platform/errors";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { receiveUpdate } from "./receive";
import { telegramUpdate } from "./update";

export const SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token";

/** The body is read only once the secret has matched. */
export async function receivePushed(
  service: Service,
  secret: string | undefined,
  readBody: () => Promise<unknown>,
): Promise<void> {
  const { updates, webhookSecret } = service.settings.telegram ?? {};
  if (updates !== "push" || !webhookSecret) throw notFound("route");
  if (!timingSafeEqual(Buffer.from(hashToken(secret ?? "")), Buffer.from(hashToken(webhookSecret)))) {
    throw new AppError(
      "unauthenticated",
      text(
        `The ${SECRET_HEADER} header must hold TELEGRAM_WEBHOOK_SECRET.`,
        `Pengepala ${SECRET_HEADER} mesti mengandungi TELEGRAM_WEBHOOK_SECRET.`,
      ),
    );
  }
  await receiveUpdate(service, parseInput(telegramUpdate, await readBody()));
}
