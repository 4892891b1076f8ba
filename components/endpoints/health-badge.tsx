import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { EndpointView } from "@/lib/endpoints/view";

type Judged = Pick<EndpointView, "status" | "health">;

const TONES = {
  healthy: "success",
  enabled: "info",
  failing: "warning",
  paused: "neutral",
  disabled: "danger",
} satisfies Record<string, Tone>;

function conditionOf({ status, health }: Judged): keyof typeof TONES {
  if (status !== "enabled") return status;
  if (health.consecutive_failures > 0) return "failing";
  // Enabling clears the count of failures, which proves nothing about the receiver.
  return health.last_attempt_at && !health.last_error ? "healthy" : "enabled";
}

export function HealthBadge({ endpoint }: { endpoint: Judged }): ReactNode {
  const t = useTranslations("endpoints.conditions");
  const condition = conditionOf(endpoint);
  return (
    <Badge dot tone={TONES[condition]}>
      {t(condition)}
    </Badge>
  );
}
