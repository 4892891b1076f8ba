// What a chat endpoint remembers between turns, and when that lets each delivery be told. Pure; times are in milliseconds.

import { RAID_SIGNS } from "@/lib/endpoints/kinds";

const MINUTE_MS = 60_000;
/** Longer than the default retries last, so that a summary which failed is retried as a summary. */
const RAID_KEPT_MS = 24 * 60 * MINUTE_MS;

/** How long the next message waits, by how many the last minute has had. What arrives meanwhile becomes a digest. */
const DIGEST_WAITS_MS = [0, 0, 0, 10_000, 20_000, 30_000];

export interface Rules {
  raidsOnly: boolean;
  threshold: number;
  windowMs: number;
}

export interface Raid {
  /** The positions of its first and last events. */
  first: number;
  last: number;
  /** On the events' clock, as is `busyAt`, when the threshold was last met. */
  startedAt: number;
  busyAt: number;
  /** When it is over, unless the threshold is met again. */
  endsAt: number;
  toldAt?: number;
  /** The position of a delivery that stays pending after the alert, so that the summary has one to be sent, logged and retried with. */
  carrier?: number;
  isSummedUp?: boolean;
}

interface GroupWatch {
  /** The latest signs of a raid, no more than the threshold. */
  signs: [happenedAt: number, position: number][];
  seenAt: number;
  raid?: Raid;
}

export interface Watch {
  /** Every event up to this position has been observed. */
  seenThrough: number;
  /** When the last minute's ordinary messages went. */
  sentAt: number[];
  /** By a group's current id. */
  groups: Record<string, GroupWatch>;
}

export interface Sighting {
  position: number;
  /** Its group's current id. Null for a ping or a sample. */
  group: number | null;
  type: string;
  /** When the event happened. A backlog brings many at once that were far apart. */
  happenedAt: number;
}

export interface Waiting extends Sighting {
  storedAt: number;
  /** Someone asked for it to be sent now. */
  isReplay: boolean;
  /** Its last attempt failed or was cut short. */
  isRetry: boolean;
}

export function newWatch(): Watch {
  return { seenThrough: 0, sentAt: [], groups: {} };
}

/** Takes each event once, in order. Gives the raid that it starts, if it does. */
export function observe(watch: Watch, rules: Rules, event: Sighting, now: number): Raid | undefined {
  const { position, group: id, type, happenedAt } = event;
  watch.seenThrough = position;
  if (id === null) return undefined;
  const group = watch.groups[id] ?? { signs: [], seenAt: now };
  watch.groups[id] = group;
  group.seenAt = now;
  const raid = group.raid?.isSummedUp || now > (group.raid?.endsAt ?? 0) + MINUTE_MS ? undefined : group.raid;
  if (raid && happenedAt <= raid.busyAt + rules.windowMs) raid.last = position;
  if (!RAID_SIGNS.includes(type)) return undefined;

  group.signs = group.signs.filter(([at]) => Math.abs(happenedAt - at) <= rules.windowMs);
  group.signs.push([happenedAt, position]);
  group.signs = group.signs.slice(-rules.threshold);
  const [oldest] = group.signs;
  if (!oldest || group.signs.length < rules.threshold) return undefined;
  const busy = { last: position, busyAt: happenedAt, endsAt: now + rules.windowMs };
  if (raid) return void Object.assign(raid, busy);
  group.raid = { first: oldest[1], startedAt: oldest[0], ...busy };
  return group.raid;
}

export function raidOf(watch: Watch, { group, position, isReplay }: Waiting): Raid | undefined {
  const raid = group === null || isReplay ? undefined : watch.groups[group]?.raid;
  return raid && position >= raid.first && position <= raid.last ? raid : undefined;
}

/** When a delivery should be told, which may be in the past, or "never" once raids-only mode has passed it over. */
export function timeToTell(watch: Watch, rules: Rules, delivery: Waiting, now: number): number | "never" {
  if (delivery.isReplay || delivery.isRetry) return now;
  const raid = raidOf(watch, delivery);
  if (raid) {
    if (raid.toldAt === undefined) return now;
    return delivery.position === raid.carrier ? raid.endsAt : Math.min(raid.toldAt + MINUTE_MS, raid.endsAt);
  }
  if (rules.raidsOnly) {
    // Until then it may turn out to be the start of a raid.
    const expiresAt = delivery.storedAt + rules.windowMs;
    return expiresAt > now ? expiresAt : "never";
  }
  const waitMs = DIGEST_WAITS_MS[Math.min(watch.sentAt.length, DIGEST_WAITS_MS.length - 1)] ?? 0;
  return (watch.sentAt.at(-1) ?? 0) + waitMs;
}

export type RaidNews = "alert" | "update" | "summary";

/** Notes that a message about a raid is going out with these deliveries, and says what kind it is. */
export function tellRaid(raid: Raid, deliveries: Waiting[], now: number): RaidNews {
  const isNew =
    raid.carrier === undefined || deliveries.some(({ position, isRetry }) => position === raid.carrier && isRetry);
  raid.toldAt = now;
  raid.carrier ??= deliveries.at(-1)?.position;
  raid.isSummedUp ||= now >= raid.endsAt;
  if (raid.isSummedUp) return "summary";
  return isNew ? "alert" : "update";
}

export function tellEvents(watch: Watch, now: number): void {
  watch.sentAt = [...watch.sentAt.filter((at) => at > now - MINUTE_MS), now];
}

export function forgetQuietGroups(watch: Watch, { windowMs }: Rules, now: number): void {
  for (const [id, { seenAt, raid }] of Object.entries(watch.groups)) {
    if (seenAt < now - (raid ? RAID_KEPT_MS : windowMs)) delete watch.groups[id];
  }
}
