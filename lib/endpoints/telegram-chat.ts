// Who may have the bot post in a chat.
import { type Caller, visibleGroups } from "@/lib/accounts/access";
import { idsOfGroup } from "@/lib/accounts/group-moves";
import { botApi, botRefusal, requireBot, rethrowBotFailure } from "@/lib/outbound/bot-api";
import { canWrite, isAdmin } from "@/lib/outbound/chat-members";
import { invalidField } from "@/lib/platform/errors";
import type { Endpoint } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";

/** One answer for both, so that it doesn't tell a stranger which chats the bot is in. */
const NOT_THERE = text(
  "You and the bot must both be in this chat, and you must be allowed to post there.",
  "Anda dan bot mesti berada dalam sembang ini, dan anda mesti dibenarkan menghantar mesej di situ.",
);

const LINK_FIRST = text(
  "Link your Telegram account in Settings first, so that we can check that you belong to this chat.",
  "Pautkan akaun Telegram anda dalam Tetapan dahulu, supaya kami dapat menyemak bahawa anda ahli sembang ini.",
);

async function mayPost(service: Service, chatId: number, telegramId: number): Promise<boolean> {
  if (chatId > 0) return chatId === telegramId;
  const api = botApi(service);
  try {
    const member = await api.getChatMember(chatId, telegramId);
    return isAdmin(member) || (canWrite(member) && (await api.getChat(chatId)).type !== "channel");
  } catch (error) {
    const code = botRefusal(error)?.error_code;
    return code === 400 || code === 403 ? false : rethrowBotFailure(error);
  }
}

/** It asks Telegram, so it must not be called inside a transaction. */
export async function chooseChat(
  service: Service,
  caller: Caller,
  typedId: number | null | undefined,
): Promise<Pick<Endpoint, "chatId" | "chatChosenBy">> {
  const { db } = service;
  const { updates } = requireBot(service);
  if (!typedId) throw invalidField("chat_id", text("This is required.", "Ini wajib diisi."));
  const [id] = await idsOfGroup(db, typedId);
  const link = await db.telegramLink.findUnique({ where: { userId: caller.userId } });
  if (link) {
    if (!(await mayPost(service, id, Number(link.telegramId)))) throw invalidField("chat_id", NOT_THERE);
    return { chatId: BigInt(id), chatChosenBy: link.telegramId };
  }
  if (updates !== "off") throw invalidField("chat_id", LINK_FIRST);
  // Nobody can link to a bot that gets no updates, so the operator's word for who administers a group stands in.
  const isOwn = caller.role === "operator" || (await db.group.count({ where: { id, ...visibleGroups(caller) } })) > 0;
  if (!isOwn)
    throw invalidField("chat_id", text(`${id} is not one of your groups.`, `${id} bukan salah satu kumpulan anda.`));
  return { chatId: BigInt(id), chatChosenBy: null };
}
