import { canWrite, isIn } from "@/lib/outbound/chat-members";
import type { EventType, PunishmentData } from "@/lib/protocol/events";
import type { MemberChange } from "./update";

export interface MemberEvent {
  type: EventType;
  data: PunishmentData;
}

function typeOf({ from, old_chat_member: before, new_chat_member: after }: MemberChange): EventType | undefined {
  // Telegram's word for a ban is "kicked".
  if (after.status === "kicked") return before.status === "kicked" ? undefined : "user.banned";
  if (!isIn(before)) return isIn(after) ? "user.joined" : undefined;
  if (!isIn(after)) return from.id === after.user.id ? "user.left" : "user.kicked";
  return canWrite(before) && !canWrite(after) ? "user.muted" : undefined;
}

/** The event that a change amounts to, if any. A ban may still turn out to be a kick: see ./bans.ts. */
export function eventOf(change: MemberChange, engineBotIds: number[]): MemberEvent | undefined {
  const type = typeOf(change);
  const { user, until_date: until } = change.new_chat_member;
  const isPunishment = type !== "user.joined" && type !== "user.left";
  if (!type || (isPunishment && engineBotIds.includes(change.from.id))) return undefined;
  const lasts = type === "user.banned" || type === "user.muted";
  return {
    type,
    data: {
      user,
      actor: change.from.id === user.id ? undefined : change.from,
      until: lasts && until ? new Date(until * 1000).toISOString() : undefined,
    },
  };
}

export function liftsBan({ old_chat_member: before, new_chat_member: after }: MemberChange): boolean {
  return before.status === "kicked" && after.status !== "kicked";
}
