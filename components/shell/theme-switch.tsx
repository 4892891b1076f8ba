"use client";

import { type LucideIcon, Monitor, Moon, Sun } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, use } from "react";
import { THEMES, type Theme } from "./theme";
import { ThemeContext } from "./theme-provider";

const ICONS: Record<Theme, LucideIcon> = { system: Monitor, light: Sun, dark: Moon };

export function ThemeSwitch(): ReactNode {
  const t = useTranslations("nav.theme");
  const { theme, chooseTheme } = use(ThemeContext);
  return (
    <fieldset aria-label={t("label")} className="flex shrink-0 rounded-lg bg-hover p-0.5">
      {THEMES.map((option) => {
        const Icon = ICONS[option];
        return (
          <button
            key={option}
            type="button"
            title={t(option)}
            aria-label={t(option)}
            aria-pressed={option === theme}
            onClick={() => chooseTheme?.(option)}
            className="grid size-6.5 place-items-center rounded-md border border-transparent text-muted hover:text-ink aria-pressed:border-line-strong aria-pressed:bg-surface aria-pressed:text-ink pointer-coarse:size-9"
          >
            <Icon aria-hidden className="size-3.5" />
          </button>
        );
      })}
    </fieldset>
  );
}
