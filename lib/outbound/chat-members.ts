import type { Api } from "grammy";

/** What Telegram says of someone's place in a chat. */
export interface ChatMember {
  status: string;
  is_member?: boolean;
  can_send_messages?: boolean;
}

export function isAdmin({ status }: ChatMember): boolean {
  return status === "creator" || status === "administrator";
}

export function isIn(member: ChatMember): boolean {
  return isAdmin(member) || member.status === "member" || (member.status === "restricted" && member.is_member === true);
}

export function canWrite(member: ChatMember): boolean {
  return isIn(member) && (member.status !== "restricted" || member.can_send_messages === true);
}

/** Asks Telegram whether someone may post in a chat. A positive id is a private chat, and is its user's id. */
export async function mayPost(api: Api, chatId: number, userId: number): Promise<boolean> {
  if (chatId > 0) return chatId === userId;
  const member = await api.getChatMember(chatId, userId);
  return isAdmin(member) || (canWrite(member) && (await api.getChat(chatId)).type !== "channel");
}
