/** These get readable messages in place of signed requests; see lib/delivery/chat. */
const CHAT_KINDS = ["slack", "discord", "telegram"] as const;
export type ChatKind = (typeof CHAT_KINDS)[number];

export const ENDPOINT_KINDS = ["webhook", "inbox", ...CHAT_KINDS] as const;

export function isChat(kind: string): kind is ChatKind {
  return CHAT_KINDS.includes(kind as ChatKind);
}

/** The event types that a raid is counted by. */
export const RAID_SIGNS = ["user.joined", "spam.detected", "message.suspicious"];
