"use server";

import { type ActionResult, asCaller } from "@/app/_server/action";
import { connectBot, type TelegramView } from "@/lib/telegram/bot";
import { type StartedLink, startLinking, unlinkTelegram } from "@/lib/telegram/linking";

export async function connectBotAction(): Promise<ActionResult<TelegramView>> {
  return asCaller(connectBot);
}

export async function startLinkingAction(): Promise<ActionResult<StartedLink>> {
  return asCaller(startLinking);
}

export async function unlinkTelegramAction(): Promise<ActionResult<void>> {
  return asCaller(unlinkTelegram);
}
