import { LogOut } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { LanguageSwitch } from "./language-switch";
import { ThemeSwitch } from "./theme-switch";

export interface AccountPanelProps {
  accountName: string;
  /** A second line, such as the e-mail address or the role. */
  accountDetail?: string;
  signOutAction: () => Promise<void>;
}

export function AccountPanel({ accountName, accountDetail, signOutAction }: AccountPanelProps): ReactNode {
  const t = useTranslations("nav");
  const [initial] = accountName;
  return (
    <div className="w-full space-y-3">
      <div className="flex items-center justify-between gap-1">
        <LanguageSwitch />
        <ThemeSwitch />
      </div>
      <form action={signOutAction} className="flex items-center gap-2.5 border-t pt-3 pl-1">
        <span
          aria-hidden
          className="grid size-8 shrink-0 place-items-center rounded-full border border-accent/20 bg-accent-soft font-semibold text-accent uppercase"
        >
          {initial}
        </span>
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{accountName}</p>
          {accountDetail && <p className="truncate text-xs text-muted">{accountDetail}</p>}
        </div>
        <Button type="submit" variant="ghost" size="icon" aria-label={t("signOut")} title={t("signOut")}>
          <LogOut aria-hidden />
        </Button>
      </form>
    </div>
  );
}
