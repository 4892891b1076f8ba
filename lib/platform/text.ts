export const LOCALES = ["en", "ms"] as const;

export type Locale = (typeof LOCALES)[number];

/** A message for people. Both languages stand where it is raised, so neither can be forgotten. */
export type Text = Record<Locale, string>;

export function text(en: string, ms: string): Text {
  return { en, ms };
}
