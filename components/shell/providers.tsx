import { NextIntlClientProvider } from "next-intl";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { ToastRegion } from "@/components/ui/toast-region";
import { QueryProvider } from "./query-provider";
import type { Theme } from "./theme";
import { ThemeProvider } from "./theme-provider";

export function Providers({ theme, children }: { theme: Theme; children: ReactNode }): ReactNode {
  return (
    <NextIntlClientProvider>
      {/* First, so that a dialog open from the start registers its own region on top of this one. */}
      <ToastRegion />
      <ThemeProvider initial={theme}>
        <NuqsAdapter>
          <QueryProvider>{children}</QueryProvider>
        </NuqsAdapter>
      </ThemeProvider>
    </NextIntlClientProvider>
  );
}
