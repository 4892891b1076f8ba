export const MINUTE = 60;
const HOUR = 3600;

export const RANGE_NAMES = ["1h", "24h", "7d", "30d"] as const;
export type RangeName = (typeof RANGE_NAMES)[number];

/** Each range has buckets of its own, so none reads more than a few dozen for an endpoint. Widths are in seconds. */
export const RANGES: Record<RangeName, { width: number; buckets: number }> = {
  "1h": { width: MINUTE, buckets: 60 },
  "24h": { width: HOUR, buckets: 24 },
  "7d": { width: 6 * HOUR, buckets: 28 },
  "30d": { width: 24 * HOUR, buckets: 30 },
};

export interface Window {
  since: Date;
  width: number;
  buckets: number;
  /** The width of the rows kept for single groups, which exist by the minute and by the hour only. */
  groupWidth: number;
}

/** A range's buckets are aligned to UTC, and the last is the one under way. */
export function windowOf(range: RangeName, now: Date): Window {
  const { width, buckets } = RANGES[range];
  const first = Math.floor(now.getTime() / 1000 / width) - buckets + 1;
  return { since: new Date(first * width * 1000), width, buckets, groupWidth: Math.min(width, HOUR) };
}

/** The oldest bucket that any range still reads, for each width of the rows for all groups and of those for one. */
export function horizons(now: Date): { width: number; perGroup: boolean; since: Date }[] {
  return [
    ...RANGE_NAMES.map((range) => ({ width: RANGES[range].width, perGroup: false, since: windowOf(range, now).since })),
    { width: MINUTE, perGroup: true, since: windowOf("1h", now).since },
    { width: HOUR, perGroup: true, since: windowOf("30d", now).since },
  ];
}
