// Case is folded here and not in SQL, where it would depend on the database's locale and miss \u escapes.
import type { Subject } from "@/lib/history/event-data";

/** Also evens out what spammers use to dodge filters: styled letters, invisible characters and odd spaces. */
function fold(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .toUpperCase()
    .replace(/\p{Default_Ignorable_Code_Point}|\u0307/gu, "")
    .replace(/\s{2,}|[^\S ]/g, " ");
}

/** What an event can be found by, or what a search looks for. */
export interface Terms {
  /** Matches as a whole. */
  userId: string;
  /** Matches any part. */
  text: string;
}

export function eventTerms(data: string): Terms {
  const { user, message }: Subject = JSON.parse(data);
  const name = [user?.first_name, user?.last_name].filter(Boolean).join(" ");
  const parts = [user?.username && `@${user.username}`, name, message?.text];
  // A search holds no line break, so it never matches across two parts.
  return { userId: String(user?.id ?? ""), text: parts.flatMap((part) => (part ? fold(String(part)) : [])).join("\n") };
}

export function searchTerms(q: string): Terms {
  return { userId: /^-?\d+$/.test(q) ? q : "", text: fold(q) || q };
}

export function isFound(event: Terms, search: Terms): boolean {
  return event.text.includes(search.text) || (search.userId !== "" && search.userId === event.userId);
}
