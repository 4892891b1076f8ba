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
