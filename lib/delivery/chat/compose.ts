import { idsOfGroup } from "@/lib/accounts/group-moves";
import type { Queryable } from "@/lib/platform/database";
import type { Endpoint } from "@/lib/platform/generated/client";
import { type DeliveryKey, deliveryId } from "@/lib/platform/ids";
import type { Locale } from "@/lib/platform/text";
import type { ChatMessage, Line } from "./message";
import type { Raid, RaidNews, Sighting } from "./watch";
import { type Counts, OPEN_LOG, wordCounts, wordEvent, wordOthers, wordRaid } from "./wording";

/** Events, groups or raids in one message. With the lengths in ./wording.ts, it keeps to a `ChatMessage`'s limit. */
export const MOST_LINES = 5;

export interface Writer {
  db: Queryable;
  endpoint: Pick<Endpoint, "id" | "events">;
  publicUrl: string;
  locale: Locale;
}

type Told = DeliveryKey & Pick<Sighting, "group" | "type">;

async function nameOfGroup(db: Queryable, id: number): Promise<string> {
  return (await db.group.findUnique({ where: { id } }))?.title ?? String(id);
}

function linkTo({ publicUrl, locale }: Writer, path: string): ChatMessage["link"] {
  return { label: OPEN_LOG[locale], url: publicUrl + path };
}

function linkToLog(writer: Writer, groups: number[]): ChatMessage["link"] {
  return linkTo(
    writer,
    `/deliveries?endpoint_id=${writer.endpoint.id}${groups.length === 1 ? `&group_id=${groups[0]}` : ""}`,
  );
}

async function wordOne({ db, locale }: Writer, { position, group, type }: Told): Promise<Line[]> {
  const { data } = await db.event.findUniqueOrThrow({ where: { position }, select: { data: true } });
  return wordEvent({ type, data, groupName: group === null ? null : await nameOfGroup(db, group) }, locale);
}

/** One event in full, a few in a line each, or a digest of many. */
export async function composeEvents(writer: Writer, deliveries: Told[]): Promise<ChatMessage> {
  const [only] = deliveries;
  if (only && deliveries.length === 1) {
    return { lines: await wordOne(writer, only), link: linkTo(writer, `/deliveries/${deliveryId(only)}`) };
  }
  const groups = new Map<number, Counts>();
  for (const { group, type } of deliveries) {
    if (group === null) continue;
    const counts = groups.get(group) ?? {};
    counts[type] = (counts[type] ?? 0) + 1;
    groups.set(group, counts);
  }
  const link = linkToLog(writer, [...groups.keys()]);
  const lines: Line[] = [];
  if (deliveries.length <= MOST_LINES) {
    for (const delivery of deliveries) lines.push(...(await wordOne(writer, delivery)).slice(0, 1));
    return { lines, link };
  }
  const shown = new Map([...groups].slice(0, MOST_LINES));
  for (const [id, counts] of shown) lines.push(wordCounts(await nameOfGroup(writer.db, id), counts, writer.locale));
  const others = deliveries.filter(({ group }) => group === null || !shown.has(group)).length;
  return { lines: others > 0 ? [...lines, wordOthers(others, writer.locale)] : lines, link };
}

/** Each raid's totals so far, counting events that earlier messages have told. */
export async function composeRaids(
  writer: Writer,
  raids: { group: number; raid: Raid; news: RaidNews }[],
): Promise<ChatMessage> {
  const { db, endpoint, locale } = writer;
  const lines: Line[] = [];
  for (const { group, raid, news } of raids) {
    const totals = await db.event.groupBy({
      by: "type",
      where: {
        groupId: { in: await idsOfGroup(db, group) },
        position: { gte: raid.first, lte: raid.last },
        type: { in: endpoint.events },
      },
      _count: true,
    });
    const counts = Object.fromEntries(totals.map(({ type, _count }) => [type, _count]));
    lines.push(wordRaid(news, wordCounts(await nameOfGroup(db, group), counts, locale), raid.startedAt, locale));
  }
  return {
    lines,
    link: linkToLog(
      writer,
      raids.map(({ group }) => group),
    ),
  };
}
