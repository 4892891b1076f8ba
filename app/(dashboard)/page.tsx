import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { callerOrSignIn } from "@/app/_server/session";
import { Activity } from "@/components/overview/activity";
import { NextSteps } from "@/components/overview/next-steps";
import { PageHeader } from "@/components/ui/page-header";

export const generateMetadata = pageTitle("overview.title");

export default async function OverviewPage(): Promise<ReactNode> {
  const isOperator = (await callerOrSignIn()).role === "operator";
  const t = await getTranslations("overview");
  return (
    <>
      <PageHeader title={t("title")} />
      <div className="space-y-6">
        <NextSteps isOperator={isOperator} />
        <Activity />
      </div>
    </>
  );
}
