import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { callerOrSignIn } from "@/app/_server/session";
import { KeysTab } from "@/components/settings/keys-tab";
import { PageHeader } from "@/components/ui/page-header";
import { UrlTabs } from "@/components/ui/url-tabs";

export const generateMetadata = pageTitle("settings.title");

export default async function SettingsPage(): Promise<ReactNode> {
  const isOperator = (await callerOrSignIn()).role === "operator";
  const t = await getTranslations("settings");
  const everyonesTabs = [{ value: "keys", label: t("keys.title"), content: <KeysTab isOperator={isOperator} /> }];
  return (
    <>
      <PageHeader title={t("title")} />
      <UrlTabs label={t("title")} tabs={everyonesTabs} />
    </>
  );
}
