import { cookies } from "next/headers";
import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { getService } from "@/app/_server/service";
import { callerOrSignIn } from "@/app/_server/session";
import { signOutAction } from "@/app/(visitor)/actions";
import { AppShell } from "@/components/shell/app-shell";
import { QueryProvider } from "@/components/shell/query-provider";
import { LOCALE_COOKIE } from "@/i18n/locales";
import { rememberLocale } from "@/lib/accounts/own-account";
import { findManageableUser } from "@/lib/accounts/users";
import { countUnread } from "@/lib/notices/unread";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const caller = await callerOrSignIn();
  const service = await getService();
  const user = await findManageableUser(service.db, caller, "me");
  // The language switch sets its cookie and renders this again.
  await rememberLocale(service, caller, user, (await cookies()).has(LOCALE_COOKIE));
  const t = await getTranslations("settings.roles");
  return (
    // A cache of its own, which ends with the session: the next account in this tab must not see these replies.
    <QueryProvider key={caller.userId}>
      <AppShell
        accountName={user.name ?? caller.name}
        accountDetail={t(caller.role)}
        signOutAction={signOutAction}
        unreadNotices={(await countUnread(service, caller)).count}
      >
        {children}
      </AppShell>
    </QueryProvider>
  );
}
