/** The browser's own variety of a language, so that English in Malaysia puts the day before the month. */
export function regionalLocale(language: string): string {
  const preferred = globalThis.navigator?.languages?.find((tag) => tag.startsWith(`${language}-`));
  try {
    return Intl.getCanonicalLocales(preferred)[0] ?? language;
  } catch {
    // Some browsers pass on a system locale such as en-US@posix, which Intl refuses.
    return language;
  }
}
