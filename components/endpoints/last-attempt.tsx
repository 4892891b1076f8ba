import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Time } from "@/components/ui/time";
import type { EndpointView } from "@/lib/endpoints/view";

export function LastAttempt({ health }: Pick<EndpointView, "health">): ReactNode {
  const t = useTranslations("endpoints");
  if (!health.last_attempt_at) return <span className="text-muted">{t("noneYet")}</span>;
  return (
    <>
      <Time value={health.last_attempt_at} />
      <span className={`block text-xs ${health.last_error ? "text-danger" : "text-muted"}`}>
        {health.last_status_code ? `HTTP ${health.last_status_code}` : t("noAnswer")}
      </span>
    </>
  );
}
