import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { DeliverySummary } from "@/lib/history/deliveries";

export const STATUS_TONES = {
  pending: "info",
  held: "warning",
  succeeded: "success",
  failed: "danger",
  cancelled: "neutral",
} as const;

export function StatusBadge({ delivery: { status } }: { delivery: DeliverySummary }): ReactNode {
  return <Badge tone={STATUS_TONES[status]}>{useTranslations("endpoints.statuses")(status)}</Badge>;
}
