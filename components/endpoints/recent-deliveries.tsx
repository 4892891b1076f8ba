import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Subject } from "@/components/deliveries/subject";
import { Table, TableBody, TableCell, TableHead, TableHeaderCell, TableRow, TableRowLink } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { EndpointView } from "@/lib/endpoints/view";
import { LatestCard } from "./latest-card";
import { StatusBadge } from "./status-badge";

export function RecentDeliveries({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints.latest");
  const types = useTranslations("eventTypes");
  return (
    <LatestCard endpointId={endpoint.id} title={t("title")}>
      {(deliveries) => (
        <Table label={t("title")} stacked={false}>
          <TableHead>
            <TableHeaderCell>{t("event")}</TableHeaderCell>
            <TableHeaderCell>{t("status")}</TableHeaderCell>
            <TableHeaderCell hideBelow="sm">{t("when")}</TableHeaderCell>
          </TableHead>
          <TableBody>
            {deliveries.map((delivery) => (
              <TableRow key={delivery.id}>
                <TableCell className="w-full max-w-0 truncate">
                  <TableRowLink className="-outline-offset-2" href={`/deliveries/${delivery.id}`}>
                    {types(`${delivery.type}.name`)}
                  </TableRowLink>
                  <p className="truncate text-xs text-muted">
                    <Subject delivery={delivery} />
                  </p>
                </TableCell>
                <TableCell className="max-sm:pr-4">
                  <StatusBadge delivery={delivery} />
                  <Time
                    value={delivery.created_at}
                    className="pointer-events-none block text-xs text-muted sm:hidden"
                  />
                </TableCell>
                <TableCell hideBelow="sm" className="min-w-36 text-muted">
                  <Time value={delivery.created_at} />
                </TableCell>
              </TableRow>
            ))}
          </TableBody>
        </Table>
      )}
    </LatestCard>
  );
}
