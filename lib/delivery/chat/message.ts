/** Text that a member or a group's admin wrote. A destination must show it as it is: no mention, format or link. */
export interface Quote {
  quoted: string;
}

export type Line = (string | Quote)[];

/** At most 1,900 characters in all, which every destination takes. */
export interface ChatMessage {
  lines: Line[];
  link: { label: string; url: string };
}

/** Words that no chat app reads anything into. A long number could be taken for a telephone's. */
const HARMLESS = /^(?!.*\d{5})[\p{L}\p{M}\d ]+$/u;

const LOOKALIKES: Record<string, string> = { "@": "＠", "<": "‹", ">": "›", "`": "'", "\\": "⧵" };

/** Chat apps find links and mentions even in plain text, and previews ignore markup, so the text itself is made inert. */
export function quote(typed: string, longest: number): string | Quote {
  const inert = typed
    .slice(0, 4 * longest)
    .toWellFormed()
    .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ")
    .trim()
    .replace(/[@<>`\\]/g, (character) => LOOKALIKES[character] as string)
    .replaceAll("://", "[:]//")
    .replace(/(?<=\S)\.(?=\p{L}{2})/gu, "[.]");
  const shown = inert.length > longest ? `${inert.slice(0, longest - 1).replace(/\p{Cs}$/u, "")}…` : inert || "?";
  return HARMLESS.test(shown) ? shown : { quoted: shown };
}

export function writeLine(line: Line, writeQuote = (quoted: string): string => quoted): string {
  return line.map((part) => (typeof part === "string" ? part : writeQuote(part.quoted))).join("");
}

export function plainText({ lines, link }: ChatMessage): string {
  return [...lines.map((line) => writeLine(line)), `${link.label}: ${link.url}`].join("\n");
}
