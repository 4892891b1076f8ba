import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { getService } from "@/app/_server/service";
import { callerOrSignIn } from "@/app/_server/session";
import { AccountsTab } from "@/components/settings/accounts-tab";
import { AuditTab } from "@/components/settings/audit-tab";
import { FleetTab } from "@/components/settings/fleet-tab";
import { KeysTab } from "@/components/settings/keys-tab";
import { NoticesTab } from "@/components/settings/notices-tab";
import { PasswordTab } from "@/components/settings/password-tab";
import { SystemTab } from "@/components/settings/system-tab";
import { TelegramTab } from "@/components/telegram/telegram-tab";
import { PageHeader } from "@/components/ui/page-header";
import { UrlTabs } from "@/components/ui/url-tabs";

export const generateMetadata = pageTitle("settings.title");

export default async function SettingsPage(): Promise<ReactNode> {
  const caller = await callerOrSignIn();
  const isOperator = caller.role === "operator";
  const { settings } = await getService();
  const t = await getTranslations("settings");
  const everyonesTabs = [
    { value: "keys", label: t("keys.title"), content: <KeysTab isOperator={isOperator} /> },
    { value: "password", label: t("password.title"), content: <PasswordTab email={caller.name} /> },
    { value: "notices", label: t("notices.title"), content: <NoticesTab /> },
    {
      value: "telegram",
      label: (await getTranslations("telegram"))("title"),
      content: <TelegramTab isOperator={isOperator} />,
    },
    { value: "audit", label: t("audit.title"), content: <AuditTab isOperator={isOperator} /> },
  ];
  const operatorsTabs = [
    { value: "accounts", label: t("accounts.title"), content: <AccountsTab mails={Boolean(settings.mail)} /> },
    { value: "health", label: t("fleet.title"), content: <FleetTab /> },
    { value: "system", label: t("system.title"), content: <SystemTab /> },
  ];
  return (
    <>
      <PageHeader title={t("title")} />
      <UrlTabs label={t("title")} tabs={isOperator ? [...everyonesTabs, ...operatorsTabs] : everyonesTabs} />
    </>
  );
}
