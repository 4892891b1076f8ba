import type { EndpointView } from "@/lib/endpoints/view";
import { EVENT_TYPES, type EventType } from "@/lib/protocol/events";
import { type EndpointKind, KINDS } from "../kinds";

export interface HeaderRow {
  key: number;
  name: string;
  value: string;
  /** The mask of a stored value. Sent in place of an empty value, it keeps the stored one. */
  mask?: string;
}

/** The endpoint form as typed so far. */
export interface Draft {
  kind: EndpointKind;
  url: string;
  description: string;
  events: EventType[];
  allGroups: boolean;
  groupIds: number[];
  headers: HeaderRow[];
  rateLimit: string;
  chatId: string;
  raidsOnly: boolean;
  raidThreshold: string;
  raidWindow: string;
}

export interface SectionProps {
  draft: Draft;
  change: (fields: Partial<Draft>) => void;
  error: Error | null;
  /** The endpoint as it is stored, when one is being edited. */
  saved?: EndpointView;
}

export function draftOf(kind: EndpointKind, saved?: EndpointView): Draft {
  return {
    kind,
    url: saved?.url ?? "",
    description: saved?.description ?? "",
    events: saved?.events ?? [...EVENT_TYPES],
    allGroups: !saved?.group_ids,
    groupIds: saved?.group_ids ?? [],
    headers: Object.entries(saved?.headers ?? {}).map(([name, mask], key) => ({ key, name, value: "", mask })),
    rateLimit: String(saved?.rate_limit ?? ""),
    chatId: String(saved?.chat_id ?? ""),
    raidsOnly: saved?.raids_only ?? false,
    raidThreshold: String(saved?.raid_threshold ?? 20),
    raidWindow: String(saved?.raid_window_seconds ?? 60),
  };
}

/** An object can't carry a name twice, so only the form can notice this. */
export function repeatsName(rows: HeaderRow[], row: HeaderRow): boolean {
  const name = row.name.trim();
  return name !== "" && rows.find((other) => other.name.trim() === name) !== row;
}

export function toInput(draft: Draft): Record<string, unknown> {
  const headers = draft.headers
    .filter(({ name, value }) => (name + value).trim() !== "")
    .map(({ name, value, mask = "" }) => [name.trim(), value || mask]);
  const { hasUrl, signed } = KINDS[draft.kind];
  return {
    ...(hasUrl && { url: draft.url }),
    ...(hasUrl && signed && { headers: Object.fromEntries(headers) }),
    ...(draft.kind === "telegram" && { chat_id: draft.chatId.trim() || null }),
    ...(!signed && {
      raids_only: draft.raidsOnly,
      raid_threshold: draft.raidThreshold,
      raid_window_seconds: draft.raidWindow,
    }),
    description: draft.description,
    events: draft.events,
    group_ids: draft.allGroups ? null : draft.groupIds,
    ...(signed && { rate_limit: draft.rateLimit.trim() || null }),
  };
}

/** Whether saving would drop a stored password or header value, which never follows to another origin. */
export function dropsCredentials({ url }: Draft, saved?: EndpointView): boolean {
  if (!saved?.url || !URL.canParse(url)) return false;
  const before = new URL(saved.url);
  const hasCredentials = Boolean(before.username || before.password) || Object.keys(saved.headers).length > 0;
  return hasCredentials && new URL(url).origin !== before.origin;
}
