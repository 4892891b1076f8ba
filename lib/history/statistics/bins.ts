// An attempt is counted in one bin: a failure, a repeated success, or a first success by the logarithm of its delay.
import { constantSql, type Sql, sql } from "@/lib/platform/database";

export const FAILED_BIN = -2;
/** A replay of a delivery that had already arrived, whose delay says nothing. */
export const REPEATED_BIN = -1;

/** Neighbouring bins differ by 26%, so an estimate from a bin's middle is within 13%. */
const BINS_PER_DOUBLING = 3;

export function delayBin(milliseconds: Sql): Sql {
  return sql`floor(ln(greatest(${milliseconds}, 1)) * ${constantSql(String(BINS_PER_DOUBLING / Math.LN2))}::float8)::int`;
}

/** The delay in milliseconds that this share of first successes kept within, or null if there were none. */
export function delayPercentile(counts: { bin: number; count: number }[], share: number): number | null {
  const delays = counts.filter(({ bin, count }) => bin >= 0 && count > 0).toSorted((a, b) => a.bin - b.bin);
  let remaining = share * delays.reduce((sum, { count }) => sum + count, 0);
  for (const { bin, count } of delays) {
    if (remaining <= count) return Math.round(2 ** ((bin + 0.5) / BINS_PER_DOUBLING));
    remaining -= count;
  }
  return null;
}
