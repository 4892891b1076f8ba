import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { ButtonLink } from "@/components/ui/button-link";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryView } from "@/components/ui/query-view";
import type { DeliverySummary } from "@/lib/history/deliveries";
import type { Page } from "@/lib/platform/paging";

interface LatestCardProps {
  endpointId: string;
  title: string;
  description?: string;
  children: (deliveries: DeliverySummary[]) => ReactNode;
}

/** An endpoint's newest deliveries, kept up to date. */
export function LatestCard({ endpointId, title, description, children }: LatestCardProps): ReactNode {
  const t = useTranslations("endpoints.latest");
  const params = { endpoint_id: endpointId, limit: 10 };
  const query = useRead<Page<DeliverySummary>>("/deliveries", params, { refetchInterval: 2000 });
  const openLog = (
    <ButtonLink size="sm" href={`/deliveries?endpoint_id=${endpointId}`}>
      {t("all")}
    </ButtonLink>
  );
  return (
    <Card flush title={title} description={description} actions={openLog}>
      <QueryView
        query={query}
        isEmpty={({ data }) => data.length === 0}
        empty={<EmptyState title={t("empty")} description={t("emptyHint")} />}
      >
        {({ data }) => children(data)}
      </QueryView>
    </Card>
  );
}
