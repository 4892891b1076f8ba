import { Plus } from "lucide-react";
import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { callerOrSignIn } from "@/app/_server/session";
import { EndpointList } from "@/components/endpoints/endpoint-list";
import { ButtonLink } from "@/components/ui/button-link";
import { PageHeader } from "@/components/ui/page-header";

export const generateMetadata = pageTitle("endpoints.title");

export default async function EndpointsPage(): Promise<ReactNode> {
  await callerOrSignIn();
  const t = await getTranslations("endpoints");
  const create = (
    <ButtonLink href="/endpoints/new" variant="primary">
      <Plus aria-hidden />
      {t("new")}
    </ButtonLink>
  );
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} actions={create} />
      <EndpointList />
    </>
  );
}
