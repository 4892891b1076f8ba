"use client";

import { HeartPulse } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { PagedView } from "@/components/data/paged-view";
import { usePages } from "@/components/data/use-read";
import { HealthBadge } from "@/components/endpoints/health-badge";
import { LastAttempt } from "@/components/endpoints/last-attempt";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/choice";
import { EmptyState } from "@/components/ui/empty-state";
import { Table, TableBody, TableCell, TableColumns, TableRow } from "@/components/ui/table";
import type { FleetEndpoint } from "@/lib/endpoints/fleet";

export function FleetTab(): ReactNode {
  const t = useTranslations("settings.fleet");
  const words = useTranslations("endpoints");
  const [troubled, setTroubled] = useState(false);
  const query = usePages<FleetEndpoint>("/system/endpoints", { troubled });
  const filter = <Checkbox label={t("troubled")} checked={troubled} onChange={() => setTroubled(!troubled)} />;
  return (
    <Card flush title={t("title")} description={t("description")} actions={filter}>
      <PagedView query={query} empty={<EmptyState icon={HeartPulse} title={t(troubled ? "noTrouble" : "empty")} />}>
        {(endpoints) => (
          <Table label={t("title")}>
            <TableColumns names={[words("one"), t("owner"), words("health"), words("lastDelivery")]} />
            <TableBody>
              {endpoints.map((endpoint) => (
                <TableRow key={endpoint.id}>
                  <TableCell className="wrap-anywhere">
                    <p className="font-medium">{endpoint.origin ?? words(`kinds.${endpoint.kind}.name`)}</p>
                    <code className="text-xs text-muted">{endpoint.id}</code>
                  </TableCell>
                  <TableCell label={t("owner")} className="wrap-anywhere">
                    {endpoint.owner_email ?? t("firstOperator")}
                  </TableCell>
                  <TableCell label={words("health")}>
                    <HealthBadge endpoint={endpoint} />
                    <p className="mt-1 text-xs text-muted empty:hidden">
                      {endpoint.collecting
                        ? endpoint.health.consecutive_failures > 0 &&
                          words("failing.title", { count: endpoint.health.consecutive_failures })
                        : words("notCollecting.title")}
                    </p>
                  </TableCell>
                  <TableCell label={words("lastDelivery")}>
                    <LastAttempt health={endpoint.health} />
                  </TableCell>
                </TableRow>
              ))}
            </TableBody>
          </Table>
        )}
      </PagedView>
    </Card>
  );
}
