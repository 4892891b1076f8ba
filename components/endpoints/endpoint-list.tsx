"use client";

import { Webhook } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { ButtonLink } from "@/components/ui/button-link";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryView } from "@/components/ui/query-view";
import { Skeleton } from "@/components/ui/skeleton";
import { Sparkline } from "@/components/ui/sparkline";
import { Table, TableBody, TableCell, TableColumns, TableRow, TableRowLink } from "@/components/ui/table";
import type { EndpointView } from "@/lib/endpoints/view";
import type { EndpointStatistics } from "@/lib/history/statistics/endpoints";
import type { Page } from "@/lib/platform/paging";
import { HealthBadge } from "./health-badge";
import { KINDS, useEndpointName } from "./kinds";
import { LastAttempt } from "./last-attempt";

const LIVE = { refetchInterval: 10_000 };

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function DayOfAttempts({ succeeded = [], failed = [] }: Partial<EndpointStatistics["data"][number]>): ReactNode {
  const t = useTranslations("endpoints.list");
  const values = succeeded.map((count, hour) => count + (failed[hour] ?? 0));
  return (
    <span className="flex items-center gap-3">
      <Sparkline label={t("attempts", { total: sum(values), failed: sum(failed) })} values={values} flagged={failed} />
      <span aria-hidden className="text-xs text-muted tabular-nums">
        {t("count", { total: sum(values) })}
      </span>
    </span>
  );
}

function EndpointTable({ endpoints }: { endpoints: EndpointView[] }): ReactNode {
  const t = useTranslations("endpoints");
  const nameOf = useEndpointName();
  const activity = useRead<EndpointStatistics>("/statistics/endpoints", undefined, LIVE);
  const noActivity = activity.error ? (
    <span className="text-muted">{t("list.noActivity")}</span>
  ) : (
    <Skeleton className="h-6 w-24" />
  );
  return (
    <Table label={t("title")}>
      <TableColumns names={[t("one"), t("health"), t("list.day"), t("lastDelivery")]} />
      <TableBody>
        {endpoints.map((endpoint) => {
          const Icon = KINDS[endpoint.kind].icon;
          return (
            <TableRow key={endpoint.id}>
              <TableCell className="sm:w-1/2">
                <div className="flex gap-3">
                  <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-muted" />
                  <div className="min-w-0 wrap-anywhere">
                    <TableRowLink href={`/endpoints/${endpoint.id}`} className="line-clamp-2">
                      {nameOf(endpoint)}
                    </TableRowLink>
                    {endpoint.description && <p className="line-clamp-1 text-xs text-muted">{endpoint.url}</p>}
                    <p className="text-xs text-muted">
                      {t("list.scope", { types: endpoint.events.length, groups: endpoint.group_ids?.length ?? 0 })}
                    </p>
                  </div>
                </div>
              </TableCell>
              <TableCell label={t("health")}>
                <HealthBadge endpoint={endpoint} />
                {!endpoint.collecting && <p className="mt-1 text-xs text-danger">{t("notCollecting.title")}</p>}
              </TableCell>
              <TableCell label={t("list.day")}>
                {activity.data ? (
                  <DayOfAttempts {...activity.data.data.find(({ endpoint_id }) => endpoint_id === endpoint.id)} />
                ) : (
                  noActivity
                )}
              </TableCell>
              <TableCell label={t("lastDelivery")}>
                <LastAttempt health={endpoint.health} />
              </TableCell>
            </TableRow>
          );
        })}
      </TableBody>
    </Table>
  );
}

export function EndpointList(): ReactNode {
  const t = useTranslations("endpoints.list");
  // An account's endpoints always fit in the largest page.
  const query = useRead<Page<EndpointView>>("/endpoints", { limit: 1000 }, LIVE);
  const empty = (
    <EmptyState
      icon={Webhook}
      title={t("empty")}
      description={t("emptyHint")}
      action={<ButtonLink href="/endpoints/new?kind=inbox">{t("tryInbox")}</ButtonLink>}
    />
  );
  return (
    <Card flush>
      <QueryView query={query} empty={empty} isEmpty={({ data }) => data.length === 0}>
        {({ data }) => <EndpointTable endpoints={data} />}
      </QueryView>
    </Card>
  );
}
