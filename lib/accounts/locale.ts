import type { User } from "@/lib/platform/generated/client";
import { LOCALES, type Locale } from "@/lib/platform/text";

/** The language to write to an account in. */
export function localeOf(user: Pick<User, "locale"> | null | undefined): Locale {
  return LOCALES.find((known) => known === user?.locale) ?? "en";
}
