import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { AccountPanel, type AccountPanelProps } from "./account-panel";
import { Brand } from "./brand";
import { NoticesLink } from "./notices-link";
import { SectionList } from "./section-list";
import { TabBar } from "./tab-bar";

interface AppShellProps extends AccountPanelProps {
  unreadNotices: number;
  children: ReactNode;
}

export function AppShell({ unreadNotices, children, ...account }: AppShellProps): ReactNode {
  const t = useTranslations("nav");
  return (
    <div className="flex min-h-dvh flex-col lg:flex-row">
      <header className="sticky top-0 z-20 flex shrink-0 flex-col bg-canvas px-3 max-lg:border-b lg:h-dvh lg:w-62 lg:overflow-y-auto lg:py-3">
        <a
          href="#content"
          className="fixed top-3 left-3 z-50 rounded-lg bg-accent-solid px-3.5 py-2 font-medium text-on-solid not-focus:-translate-y-20"
        >
          {t("skip")}
        </a>
        <div className="flex h-13 shrink-0 items-center justify-between pl-1">
          <Brand />
          <NoticesLink initial={unreadNotices} />
        </div>
        <nav aria-label={t("main")} className="my-3 flex-1 max-lg:hidden">
          <SectionList />
        </nav>
        <div className="max-lg:hidden">
          <AccountPanel {...account} />
        </div>
      </header>
      <main
        id="content"
        tabIndex={-1}
        className="min-w-0 flex-1 bg-page outline-none lg:my-2 lg:mr-2 lg:rounded-2xl lg:border lg:shadow-card"
      >
        <div className="mx-auto max-w-7xl px-4 pt-5 pb-24 sm:px-6 lg:px-10 lg:py-8">{children}</div>
      </main>
      <TabBar account={<AccountPanel {...account} />} />
    </div>
  );
}
