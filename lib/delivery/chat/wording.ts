import { type Locale, type Text, text } from "@/lib/platform/text";
import type { DetectionData, EventType, Member, PunishmentData } from "@/lib/protocol/events";
import { type Line, quote } from "./message";
import type { RaidNews } from "./watch";

const LONGEST_NAME = 48;
const LONGEST_REASON = 120;
const LONGEST_TEXT = 300;

/** What one member did, before the group's name, and what a number of them did. In a digest's order. */
const WORDS: Record<EventType, { one: Text; many: Text }> = {
  "user.joined": { one: text("joined", "menyertai"), many: text("joined", "menyertai") },
  "spam.detected": { one: text("sent spam in", "menghantar spam dalam"), many: text("spam", "spam") },
  "message.suspicious": {
    one: text("sent a suspicious message in", "menghantar mesej mencurigakan dalam"),
    many: text("suspicious", "mencurigakan"),
  },
  "user.banned": { one: text("was banned from", "disekat daripada"), many: text("banned", "disekat") },
  "user.kicked": { one: text("was removed from", "dikeluarkan daripada"), many: text("removed", "dikeluarkan") },
  "user.muted": { one: text("was muted in", "disenyapkan dalam"), many: text("muted", "disenyapkan") },
  "user.left": { one: text("left", "meninggalkan"), many: text("left", "keluar") },
};

const RAID_HEADINGS: Record<RaidNews, Text> = {
  alert: text("Possible raid in ", "Kemungkinan serbuan dalam "),
  update: text("Possible raid continues in ", "Kemungkinan serbuan berterusan dalam "),
  summary: text("Possible raid has ended in ", "Kemungkinan serbuan telah berakhir dalam "),
};

export const OPEN_LOG = text("Open the log", "Buka log");

export type Counts = Partial<Record<string, number>>;

export interface Happening {
  type: string;
  /** Null for a ping or a sample. */
  groupName: string | null;
  /** JSON text. */
  data: string;
}

export function utc(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

function nameOf({ id, first_name, last_name, username }: Member): Line[number] {
  return quote([first_name, last_name].filter(Boolean).join(" ").trim() || username || String(id), LONGEST_NAME);
}

function detailsOf(
  { actor, reason, until, decision, message }: Partial<PunishmentData & DetectionData>,
  locale: Locale,
): Line[] {
  // A field that its type doesn't define passes through unchecked, so it may be anything.
  const labelled = (label: Text, value: unknown, longest: number): Line[] =>
    typeof value === "string" && value.trim() ? [[`${label[locale]}: `, quote(value, longest)]] : [];
  const score = typeof decision?.score === "number" ? `${Math.round(decision.score * 100)}%` : undefined;
  const endsAt = typeof until === "string" ? Date.parse(until) : Number.NaN;
  return [
    ...labelled(text("By", "Oleh"), actor?.first_name || actor?.username, LONGEST_NAME),
    ...labelled(text("Reason", "Sebab"), reason ?? decision?.reason, LONGEST_REASON),
    ...(score ? [[`${text("Score", "Skor")[locale]}: ${score}`]] : []),
    ...(endsAt ? [[`${text("Until", "Sehingga")[locale]}: ${utc(endsAt)}`]] : []),
    ...labelled(text("Message", "Mesej"), message?.text, LONGEST_TEXT),
  ];
}

/** The first line says what happened, and the others give details. */
export function wordEvent({ type, groupName, data: source }: Happening, locale: Locale): Line[] {
  if (type === "ping") return [[text("Test message from Telm Webhooks", "Mesej ujian daripada Telm Webhooks")[locale]]];
  const data = JSON.parse(source);
  const headline = [
    groupName === null ? text("Test: ", "Ujian: ")[locale] : "",
    nameOf(data.user),
    " (",
    quote(String(data.user.id), 20),
    `) ${WORDS[type as EventType].one[locale]} `,
    groupName === null ? text("a sample group", "kumpulan contoh")[locale] : quote(groupName, LONGEST_NAME),
  ];
  return [headline, ...detailsOf(data, locale)];
}

export function wordCounts(groupName: string, counts: Counts, locale: Locale): Line {
  const parts = Object.entries(WORDS).flatMap(([type, { many }]) =>
    counts[type] ? `${counts[type].toLocaleString(locale)} ${many[locale]}` : [],
  );
  return [quote(groupName, LONGEST_NAME), `: ${parts.join(", ")}`];
}

export function wordRaid(news: RaidNews, counted: Line, startedAt: number, locale: Locale): Line {
  return [RAID_HEADINGS[news][locale], ...counted, ` (${text("since", "sejak")[locale]} ${utc(startedAt)})`];
}

export function wordOthers(count: number, locale: Locale): Line {
  return [text(`And ${count} more.`, `Dan ${count} lagi.`)[locale]];
}
