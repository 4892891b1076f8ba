import { LOCALES, type Locale } from "@/lib/platform/text";

export { LOCALES, type Locale };

export const LOCALE_COOKIE = "locale";

/** Each in its own language, so that a reader can find theirs from any other. */
export const LOCALE_NAMES: Record<Locale, string> = { en: "English", ms: "Bahasa Melayu" };

function isLocale(value: string | undefined): value is Locale {
  return LOCALES.some((locale) => locale === value);
}

function languagesByPreference(acceptLanguage: string): string[] {
  return acceptLanguage
    .toLowerCase()
    .split(",")
    .map((range) => ({
      language: range.trim().replace(/[-;\s].*/, ""),
      weight: Number(/;\s*q=([\d.]+)/.exec(range)?.[1] ?? 1),
    }))
    .filter(({ weight }) => weight > 0)
    .sort((first, second) => second.weight - first.weight)
    .map(({ language }) => language);
}

/** The viewer's own choice wins over the browser's. */
export function chooseLocale(chosen: string | undefined, acceptLanguage: string | null): Locale {
  return [chosen, ...languagesByPreference(acceptLanguage ?? "")].find(isLocale) ?? "en";
}
