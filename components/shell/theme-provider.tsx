"use client";

import { createContext, type ReactNode, useState } from "react";
import { savePreference } from "./save-preference";
import { THEME_COOKIE, type Theme } from "./theme";

export const ThemeContext = createContext<{ theme: Theme; chooseTheme?: (theme: Theme) => void }>({ theme: "system" });

export function ThemeProvider({ initial, children }: { initial: Theme; children: ReactNode }): ReactNode {
  const [theme, setTheme] = useState(initial);

  function chooseTheme(chosen: Theme): void {
    setTheme(chosen);
    savePreference(THEME_COOKIE, chosen);
    document.documentElement.dataset.theme = chosen;
  }

  return <ThemeContext value={{ theme, chooseTheme }}>{children}</ThemeContext>;
}
