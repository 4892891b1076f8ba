import { regionalLocale } from "./regional-locale";

const UNIT_SECONDS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/** Built without `Intl`, whose output differs between Node.js and browsers. */
export function formatUtc(date: Date): string {
  return `${date.toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

// Making a formatter costs far more than using one, and a log shows hundreds of times.
function perLocale<Formatter>(create: (locale: string) => Formatter): (locale: string) => Formatter {
  const formatters = new Map<string, Formatter>();
  return (locale) => {
    const formatter = formatters.get(locale) ?? create(locale);
    formatters.set(locale, formatter);
    return formatter;
  };
}

const localFormatter = perLocale(
  (locale) => new Intl.DateTimeFormat(regionalLocale(locale), { dateStyle: "medium", timeStyle: "medium" }),
);
const relativeFormatter = perLocale((locale) => new Intl.RelativeTimeFormat(locale, { numeric: "auto" }));
const countingFormatter = perLocale((locale) => new Intl.RelativeTimeFormat(locale));

export function formatLocal(date: Date, locale: string): string {
  return localFormatter(locale).format(date);
}

export function formatRelative(date: Date, now: number, locale: string): string {
  const seconds = (date.getTime() - now) / 1000;
  // Absorbs small clock differences, which would put something that just happened in the future.
  if (Math.abs(seconds) < 5) return relativeFormatter(locale).format(0, "second");
  const [unit, size] = UNIT_SECONDS.find(([, length]) => Math.abs(seconds) >= length) ?? ["second", 1];
  return countingFormatter(locale).format(Math.round(seconds / size), unit);
}
