import type { ReactNode } from "react";
import { callerOrSignIn } from "@/app/_server/session";
import { signOutAction } from "@/app/(visitor)/actions";
import { AppShell } from "@/components/shell/app-shell";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const caller = await callerOrSignIn();
  return (
    <AppShell accountName={caller.name} signOutAction={signOutAction} unreadNotices={0}>
      {children}
    </AppShell>
  );
}
