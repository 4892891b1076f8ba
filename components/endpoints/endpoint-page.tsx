"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { MissedEvents } from "@/components/deliveries/missed-events";
import { ReceiverTab } from "@/components/receivers/receiver-tab";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { UrlTabs } from "@/components/ui/url-tabs";
import type { EndpointView } from "@/lib/endpoints/view";
import { DetailsCard } from "./details-card";
import { EditTab } from "./edit-tab";
import { HealthAlerts } from "./health-alerts";
import { HealthBadge } from "./health-badge";
import { InboxCard } from "./inbox-card";
import { KINDS, useEndpointName } from "./kinds";
import { RecentDeliveries } from "./recent-deliveries";
import { SecretTab } from "./secret-tab";
import { SwitchButton } from "./switch-button";
import { TestCard } from "./test-card";

function ActivityTab({ endpoint }: { endpoint: EndpointView }): ReactNode {
  return (
    <div className="grid items-start gap-6 xl:grid-cols-[minmax(0,1fr)_20rem]">
      <div className="min-w-0 space-y-6">
        <TestCard endpoint={endpoint} />
        {endpoint.kind === "inbox" ? <InboxCard endpoint={endpoint} /> : <RecentDeliveries endpoint={endpoint} />}
        <MissedEvents endpointId={endpoint.id} />
      </div>
      <DetailsCard endpoint={endpoint} />
    </div>
  );
}

function EndpointTabs({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints");
  const receivers = useTranslations("receivers");
  const tabs = [
    { value: "activity", label: t("tabs.activity"), content: <ActivityTab endpoint={endpoint} /> },
    KINDS[endpoint.kind].signed && {
      value: "receiver",
      label: receivers("tab"),
      content: <ReceiverTab endpointId={endpoint.id} />,
    },
    KINDS[endpoint.kind].signed && {
      value: "secret",
      label: t("secret.title"),
      content: <SecretTab endpoint={endpoint} />,
    },
    { value: "edit", label: t("tabs.edit"), content: <EditTab endpoint={endpoint} /> },
  ];
  return <UrlTabs label={t("one")} tabs={tabs.filter((tab) => tab !== false)} />;
}

export function EndpointPage({ initial }: { initial: EndpointView }): ReactNode {
  const t = useTranslations("endpoints");
  const nameOf = useEndpointName();
  const query = useRead<EndpointView>(`/endpoints/${initial.id}`, undefined, {
    initialData: initial,
    refetchInterval: 5000,
  });
  return (
    <QueryView query={query}>
      {(endpoint) => (
        <>
          <PageHeader
            back={{ href: "/endpoints", label: t("title") }}
            title={<span className="line-clamp-2">{nameOf(endpoint)}</span>}
            badge={<HealthBadge endpoint={endpoint} />}
            actions={<SwitchButton endpoint={endpoint} />}
          />
          <HealthAlerts endpoint={endpoint} />
          <EndpointTabs endpoint={endpoint} />
        </>
      )}
    </QueryView>
  );
}
