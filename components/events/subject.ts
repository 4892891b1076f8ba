// Who and what an event is about. Publishing has checked the types of these fields, though only for the types that name them.
import type { EventSummary } from "@/lib/history/events/browse";
import type { Member } from "@/lib/protocol/events";

type Subject = Pick<EventSummary, "data" | "user_id" | "group_id" | "group_title">;

const LONGEST_EXCERPT = 300;

export function groupName({ group_id: id, group_title: title }: Subject): string {
  return title ?? String(id);
}

/** The member's name and username, where the event has them. */
export function memberOf({ data, user_id: id }: Subject): { name: string | null; handle: string | null } {
  const { first_name: first, last_name: last, username } = data.user as Member;
  const names = [[first, last].filter(Boolean).join(" "), username && `@${username}`, id?.toString()];
  const [name = null, handle = null] = names.filter((given): given is string => Boolean(given));
  return { name, handle };
}

/** The message's text, else the reason given. */
export function excerptOf({ data }: Subject): string | undefined {
  const { message, decision, reason } = data as Record<string, { text?: unknown; reason?: unknown } | null | undefined>;
  const texts: unknown[] = [message?.text, reason, decision?.reason];
  return texts.find((text): text is string => typeof text === "string" && text !== "")?.slice(0, LONGEST_EXCERPT);
}
