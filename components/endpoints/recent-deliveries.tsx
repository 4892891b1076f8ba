import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Table, TableBody, TableCell, TableColumns, TableRow, TableRowLink } from "@/components/ui/table";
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
          <TableColumns names={[t("event"), t("status"), t("when")]} />
          <TableBody>
            {deliveries.map((delivery) => (
              <TableRow key={delivery.id}>
                <TableCell>
                  <TableRowLink href={`/deliveries/${delivery.id}`}>{types(`${delivery.type}.name`)}</TableRowLink>
                </TableCell>
                <TableCell>
                  <StatusBadge delivery={delivery} />
                </TableCell>
                <TableCell className="text-muted">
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
