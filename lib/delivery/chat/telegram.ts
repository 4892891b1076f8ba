import type { MessageEntity } from "grammy/types";
import { botApi, botRefusal } from "@/lib/outbound/bot-api";
import { mayPost } from "@/lib/outbound/chat-members";
import { type FailureCode, failureOfError } from "@/lib/outbound/failures";
import type { Service } from "@/lib/platform/service";
import type { ChatAddress, ChatAnswer, Destination } from "./destination";
import { type ChatMessage, plainText } from "./message";

/** Telegram finds no mention, command or link inside code. Offsets count UTF-16 units, as JavaScript does. */
function quotesAsCode({ lines }: ChatMessage): MessageEntity[] {
  const entities: MessageEntity[] = [];
  let offset = 0;
  for (const part of lines.flatMap((line) => [...line, "\n"])) {
    const { length } = typeof part === "string" ? part : part.quoted;
    if (typeof part !== "string") entities.push({ type: "code", offset, length });
    offset += length;
  }
  return entities;
}

function answered(statusCode: number, body: object): ChatAnswer {
  return { result: { address: null, statusCode, headers: {}, body: Buffer.from(JSON.stringify(body)) } };
}

function unsent(failure: FailureCode, detail = ""): ChatAnswer {
  return { result: { address: null, statusCode: null, failure, detail } };
}

function toAnswer(error: unknown): ChatAnswer {
  const refusal = botRefusal(error);
  if (!refusal) {
    // The cause's own message quotes the URL, which has the token in it.
    const { message, error: cause } = error as Error & { error?: NodeJS.ErrnoException };
    return unsent(
      /timed out/.test(cause?.message ?? "") ? "timeout" : failureOfError(cause ?? (error as Error)),
      message,
    );
  }
  const { error_code: code = 502, description, parameters } = refusal;
  const isGone = code === 403 || /chat not found|not enough rights/i.test(description);
  return {
    ...answered(code, { ok: false, description, parameters }),
    failure: isGone ? "chat_gone" : code === 401 ? "bot_unavailable" : undefined,
    waitSeconds: parameters.retry_after,
  };
}

/** The bot posts on the word of whoever chose the chat, so that ends with their link or their right to post there. */
async function isStillWanted(service: Service, { ownerId, chatId, chatChosenBy }: ChatAddress): Promise<boolean> {
  if (chatChosenBy === null) return true;
  const isLinked =
    (await service.db.telegramLink.count({ where: { userId: ownerId ?? "", telegramId: chatChosenBy } })) > 0;
  return isLinked && mayPost(botApi(service), Number(chatId), Number(chatChosenBy));
}

async function send(service: Service, address: ChatAddress, message: ChatMessage): Promise<ChatAnswer> {
  if (!service.settings.telegram) return unsent("bot_unavailable");
  const [api, chatId] = [botApi(service), Number(address.chatId)];
  try {
    if (!(await isStillWanted(service, address))) return unsent("not_in_chat");
    const { message_id } = await api.sendMessage(chatId, plainText(message), {
      entities: quotesAsCode(message),
      link_preview_options: { is_disabled: true },
    });
    return answered(200, { ok: true, message_id });
  } catch (error) {
    // A fault of ours must not be charged to the endpoint.
    if (!botRefusal(error) && (error as Error).name !== "HttpError") throw error;
    const movedTo = botRefusal(error)?.parameters.migrate_to_chat_id;
    if (!movedTo || movedTo === chatId) return toAnswer(error);
    await service.db.endpoint.updateMany({ where: { id: address.id, chatId }, data: { chatId: movedTo } });
    return send(service, { ...address, chatId: BigInt(movedTo) }, message);
  }
}

/** A bot may send a group 20 messages a minute, and about 30 a second in all, of 4,096 characters each. */
export const telegram: Destination = {
  gapMs: 3200,
  allowance: { key: "telegram messages", uses: 15, windowSeconds: 1 },
  send,
};
