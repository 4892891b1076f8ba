// Who may have the bot post in a chat.
import { type Caller, visibleGroups } from "@/lib/accounts/access";
import { idsOfGroup } from "@/lib/accounts/group-moves";
import { botApi, botRefusal, requireBot, rethrowBotFailure } from "@/lib/outbound/bot-api";
import { mayPost } from "@/lib/outbound/chat-members";
import { invalidField } from "@/lib/platform/errors";
import type { Endpoint } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";

type ChosenChat = Pick<Endpoint, "chatId" | "chatChosenBy">;

/** One answer for both, so that it doesn't tell a stranger which chats the bot is in. */
const NOT_THERE = text(
  "You and the bot must both be in this chat, and you must be allowed to post there.",
  "Anda dan bot mesti berada dalam sembang ini, dan anda mesti dibenarkan menghantar mesej di situ.",
);

const LINK_FIRST = text(
  "Link your Telegram account in Settings first, so that we can check that you belong to this chat.",
  "Pautkan akaun Telegram anda dalam Tetapan dahulu, supaya kami dapat menyemak bahawa anda ahli sembang ini.",
);

function refuseUnknownChat(error: unknown): false {
  const code = botRefusal(error)?.error_code;
  return code === 400 || code === 403 ? false : rethrowBotFailure(error);
}

/** It asks Telegram, so it must not be called inside a transaction. */
export async function chooseChat(
  service: Service,
  caller: Caller,
  typedId: number | null | undefined,
): Promise<ChosenChat> {
  const { db } = service;
  const { updates } = requireBot(service);
  if (!typedId) throw invalidField("chat_id", text("This is required.", "Ini wajib diisi."));
  const [id] = await idsOfGroup(db, typedId);
  const link = await db.telegramLink.findUnique({ where: { userId: caller.userId } });
  if (link) {
    const isAllowed = await mayPost(botApi(service), id, Number(link.telegramId)).catch(refuseUnknownChat);
    if (!isAllowed) throw invalidField("chat_id", NOT_THERE);
    return { chatId: BigInt(id), chatChosenBy: link.telegramId };
  }
  if (updates !== "off") throw invalidField("chat_id", LINK_FIRST);
  // Nobody can link to a bot that gets no updates, so the operator's word for who administers a group stands in.
  const isOwn = caller.role === "operator" || (await db.group.count({ where: { id, ...visibleGroups(caller) } })) > 0;
  if (!isOwn)
    throw invalidField("chat_id", text(`${id} is not one of your groups.`, `${id} bukan salah satu kumpulan anda.`));
  return { chatId: BigInt(id), chatChosenBy: null };
}

/** Naming the same chat again changes nothing, unless the owner has since linked another Telegram account. */
export async function changeChat(
  service: Service,
  caller: Caller,
  { kind, chatId, chatChosenBy }: Endpoint,
  typedId: number | null | undefined,
): Promise<ChosenChat | undefined> {
  if (kind !== "telegram" || !typedId) return undefined;
  const link = await service.db.telegramLink.findUnique({ where: { userId: caller.userId } });
  const isSame = typedId === Number(chatId) && (!link || link.telegramId === chatChosenBy);
  return isSame ? undefined : chooseChat(service, caller, typedId);
}
