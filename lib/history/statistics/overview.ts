import { z } from "zod";
import { type Caller, requireAccount } from "@/lib/accounts/access";
import { type Queryable, sql } from "@/lib/platform/database";
import { oneOf, timeText } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { EVENT_TYPES } from "@/lib/protocol/events";
import { visibleAttemptCounts } from "./attempt-counts";
import { delayPercentile, FAILED_BIN } from "./bins";
import { readEventCounts } from "./event-counts";
import { RANGE_NAMES, type Window, windowOf } from "./ranges";
import { catchUp } from "./roll-up";

const BUSIEST_GROUPS = 7;

export const statisticsQuery = z.strictObject({ range: oneOf(RANGE_NAMES).nullish().describe("`24h` unless told.") });

const outcomes = z.object({ succeeded: z.int(), failed: z.int() });
const delays = z.object({ median_ms: z.int().nullable(), p95_ms: z.int().nullable() });

export const statistics = z
  .object({
    range: z.enum(RANGE_NAMES),
    bucket_seconds: z.int(),
    attempts: outcomes.extend({ success_rate: z.number().nullable().describe("From 0 to 1.") }),
    delay: delays.describe("From storing an event to a delivery's first success, within 13%."),
    series: z
      .array(z.object({ starts_at: timeText, ...outcomes.shape, ...delays.shape }))
      .describe("Oldest first. The last bucket is under way."),
    events: z.object({
      total: z.int(),
      by_type: z.array(z.object({ type: z.enum(EVENT_TYPES), count: z.int() })),
      by_group: z
        .array(z.object({ group_id: z.int(), title: z.string().nullable(), count: z.int() }))
        .describe(`The ${BUSIEST_GROUPS} busiest.`),
      active_groups: z.int().describe("How many groups had any."),
    }),
  })
  .meta({ id: "Statistics" });
export type Statistics = z.infer<typeof statistics>;

interface BinCount {
  bucket: number;
  bin: number;
  count: number;
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

function outcomesOf(rows: BinCount[]): z.infer<typeof outcomes> {
  const failed = sum(rows.map(({ bin, count }) => (bin === FAILED_BIN ? count : 0)));
  return { succeeded: sum(rows.map(({ count }) => count)) - failed, failed };
}

function delaysOf(rows: BinCount[]): z.infer<typeof delays> {
  return { median_ms: delayPercentile(rows, 0.5), p95_ms: delayPercentile(rows, 0.95) };
}

async function summarizeEvents(db: Queryable, caller: Caller, window: Window): Promise<Statistics["events"]> {
  const groups = await readEventCounts(db, caller, window);
  const totals = groups.map(({ groupId, counts }) => ({ group_id: groupId, count: sum(counts) }));
  const busiest = totals.toSorted((a, b) => b.count - a.count || a.group_id - b.group_id).slice(0, BUSIEST_GROUPS);
  const named = await db.group.findMany({ where: { id: { in: busiest.map(({ group_id: id }) => id) } } });
  const titles = new Map(named.map(({ id, title }) => [Number(id), title]));
  return {
    total: sum(totals.map(({ count }) => count)),
    by_type: EVENT_TYPES.map((type, index) => ({ type, count: sum(groups.map(({ counts }) => counts[index] ?? 0)) })),
    by_group: busiest.map((group) => ({ ...group, title: titles.get(group.group_id) ?? null })),
    active_groups: groups.length,
  };
}

export async function getStatistics(service: Service, caller: Caller, query: unknown): Promise<Statistics> {
  requireAccount(caller);
  const range = parseInput(statisticsQuery, query).range ?? "24h";
  const window = windowOf(range, await catchUp(service));
  const rows = await service.db.$queryRaw<BinCount[]>(sql`
    SELECT bucket, bin::int, sum(count)::float8 AS count FROM ${visibleAttemptCounts(caller, window)} c GROUP BY 1, 2`);
  const { succeeded, failed } = outcomesOf(rows);
  return {
    range,
    bucket_seconds: window.width,
    attempts: { succeeded, failed, success_rate: succeeded + failed > 0 ? succeeded / (succeeded + failed) : null },
    delay: delaysOf(rows),
    series: Array.from({ length: window.buckets }, (_, index) => {
      const inBucket = rows.filter(({ bucket }) => bucket === index);
      const startsAt = new Date(window.since.getTime() + index * window.width * 1000);
      return { starts_at: startsAt.toISOString(), ...outcomesOf(inBucket), ...delaysOf(inBucket) };
    }),
    events: await summarizeEvents(service.db, caller, window),
  };
}
