"use client";

import { useQueryClient } from "@tanstack/react-query";
import { ChevronDown, Languages } from "lucide-react";
import { useRouter } from "next/navigation";
import { useLocale, useTranslations } from "next-intl";
import { type ReactNode, startTransition, useOptimistic } from "react";
import { LOCALE_COOKIE, LOCALE_NAMES, LOCALES } from "@/i18n/locales";
import { savePreference } from "./save-preference";

export function LanguageSwitch(): ReactNode {
  const t = useTranslations("nav");
  const router = useRouter();
  const queries = useQueryClient();
  const [shown, setShown] = useOptimistic<string>(useLocale());

  function choose(locale: string): void {
    savePreference(LOCALE_COOKIE, locale);
    // Replies hold explanations in the viewer's language.
    void queries.invalidateQueries();
    startTransition(() => {
      setShown(locale);
      router.refresh();
    });
  }

  return (
    <span className="relative min-w-0 text-muted">
      <Languages aria-hidden className="pointer-events-none absolute top-1/2 left-2.5 size-4 -translate-y-1/2" />
      <select
        aria-label={t("language")}
        value={shown}
        onChange={(event) => choose(event.target.value)}
        className="h-8 max-w-full cursor-pointer appearance-none truncate rounded-lg pr-5 pl-7.5 lg:pr-1 field-sizing-content text-code hover:bg-hover hover:text-ink pointer-coarse:h-10 pointer-coarse:text-base"
      >
        {LOCALES.map((locale) => (
          <option key={locale} value={locale} lang={locale} className="bg-surface text-ink">
            {LOCALE_NAMES[locale]}
          </option>
        ))}
      </select>
      <ChevronDown
        aria-hidden
        className="pointer-events-none absolute top-1/2 right-1 size-3.5 -translate-y-1/2 lg:hidden"
      />
    </span>
  );
}
