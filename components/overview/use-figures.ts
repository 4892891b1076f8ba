import { useLocale } from "next-intl";
import { useMemo } from "react";
import { regionalLocale } from "@/components/ui/regional-locale";

const NO_VALUE = "–";

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1000],
] as const;

export interface Figures {
  count(value: number): string;
  /** For an axis. */
  shortCount(value: number): string;
  share(value: number | null): string;
  delay(milliseconds: number | null): string;
  /** A bucket's start, and its whole span, in the viewer's zone. */
  tick(startsAt: string): string;
  span(startsAt: string): string;
}

export function useFigures(bucketSeconds: number): Figures {
  const locale = useLocale();
  return useMemo(() => {
    const time = { hour: "numeric", minute: "2-digit" } as const;
    const day = { day: "numeric", month: "short" } as const;
    const ticks = new Intl.DateTimeFormat(regionalLocale(locale), bucketSeconds > 3600 ? day : time);
    const spans = new Intl.DateTimeFormat(regionalLocale(locale), { ...day, ...time });
    // Rounded down, so that a rate with any failure in it never reads 100%.
    const shares = new Intl.NumberFormat(locale, { style: "percent", maximumFractionDigits: 1, roundingMode: "floor" });
    return {
      count: new Intl.NumberFormat(locale).format,
      shortCount: new Intl.NumberFormat(locale, { notation: "compact" }).format,
      share: (value) => (value === null ? NO_VALUE : shares.format(value)),
      delay(milliseconds) {
        if (milliseconds === null) return NO_VALUE;
        const [unit, size] = UNITS.find(([, length]) => milliseconds >= length) ?? ["millisecond", 1];
        return (milliseconds / size).toLocaleString(locale, { style: "unit", unit, maximumSignificantDigits: 2 });
      },
      tick: (startsAt) => ticks.format(new Date(startsAt)),
      span: (startsAt) => spans.formatRange(new Date(startsAt), new Date(Date.parse(startsAt) + bucketSeconds * 1000)),
    };
  }, [locale, bucketSeconds]);
}
