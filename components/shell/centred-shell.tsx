import type { ReactNode } from "react";
import { Brand } from "./brand";
import { LanguageSwitch } from "./language-switch";
import { ThemeSwitch } from "./theme-switch";

interface CentredShellProps {
  title: ReactNode;
  description?: ReactNode;
  /** A line under the card, such as a link to a related page. */
  footer?: ReactNode;
  children?: ReactNode;
}

export function CentredShell({ title, description, footer, children }: CentredShellProps): ReactNode {
  return (
    <div className="flex min-h-dvh flex-col items-center bg-radial-[60rem_28rem_at_top] from-accent/10 to-transparent px-4">
      <main className="flex w-full max-w-100 flex-1 flex-col items-center justify-center gap-6 py-10">
        <Brand />
        <div className="w-full rounded-2xl border bg-surface p-6 shadow-card sm:p-8">
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          {description && <p className="mt-1.5 text-muted wrap-anywhere">{description}</p>}
          {children && <div className="mt-6">{children}</div>}
        </div>
        {footer && <div className="text-center text-muted">{footer}</div>}
      </main>
      <footer className="flex items-center gap-4 pb-6">
        <LanguageSwitch />
        <ThemeSwitch />
      </footer>
    </div>
  );
}
