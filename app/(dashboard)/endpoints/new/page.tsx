import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { callerOrSignIn } from "@/app/_server/session";
import { NewEndpoint } from "@/components/endpoints/new-endpoint";
import { PageHeader } from "@/components/ui/page-header";
import { ENDPOINT_KINDS } from "@/lib/endpoints/kinds";

export const generateMetadata = pageTitle("endpoints.new");

interface NewEndpointPageProps {
  searchParams: Promise<{ kind?: string }>;
}

export default async function NewEndpointPage({ searchParams }: NewEndpointPageProps): Promise<ReactNode> {
  await callerOrSignIn();
  const t = await getTranslations("endpoints");
  const asked = (await searchParams).kind;
  return (
    <div className="max-w-3xl">
      <PageHeader title={t("new")} back={{ href: "/endpoints", label: t("title") }} />
      <NewEndpoint kind={ENDPOINT_KINDS.find((kind) => kind === asked) ?? "webhook"} />
    </div>
  );
}
