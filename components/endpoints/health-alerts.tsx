import { Circle, CircleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { Alert } from "@/components/ui/alert";
import { ButtonLink } from "@/components/ui/button-link";
import { ProgressBar } from "@/components/ui/progress-bar";
import { Time } from "@/components/ui/time";
import type { Diagnosis } from "@/lib/delivery/diagnosis";
import type { EndpointView } from "@/lib/endpoints/view";

function Condition({ met, children }: { met: boolean; children: ReactNode }): ReactNode {
  const t = useTranslations("endpoints.failing");
  const Icon = met ? CircleAlert : Circle;
  return (
    <li className="flex gap-2">
      <Icon
        role="img"
        aria-label={t(met ? "met" : "notMet")}
        className={`mt-0.5 size-4 shrink-0 ${met ? "text-danger" : "text-muted"}`}
      />
      <div className="min-w-0 flex-1 space-y-1.5">{children}</div>
    </li>
  );
}

function DisableConditions({ health, diagnosis }: Pick<EndpointView, "health"> & { diagnosis: Diagnosis }): ReactNode {
  const t = useTranslations("endpoints.failing");
  const { failures_to_disable: limit, hours_to_disable: hours, protected_until: protectedUntil } = diagnosis;
  const count = health.consecutive_failures;
  return (
    <div className="mt-3 max-w-xl">
      <p className="font-medium">{t("conditions")}</p>
      <ul className="mt-1.5 space-y-1.5">
        <Condition met={count >= limit}>
          <p>{t("failures", { limit, count })}</p>
          <ProgressBar label={t("failures", { limit, count })} tone="warning" value={count} max={limit} />
        </Condition>
        <Condition met={health.exhausted}>{t(health.exhausted ? "exhausted" : "notExhausted")}</Condition>
        <Condition met={protectedUntil === null}>
          {protectedUntil === null
            ? t("noSuccess", { hours })
            : t.rich("protected", { hours, time: () => <Time value={protectedUntil} format="absolute" /> })}
        </Condition>
      </ul>
    </div>
  );
}

function FailureAlert({ endpoint: { id, status, health } }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints");
  const diagnosis = useRead<Diagnosis>(`/endpoints/${id}/diagnosis`, undefined, { refetchInterval: 5000 }).data;
  const isDisabled = status === "disabled";
  return (
    <Alert
      tone={isDisabled ? "danger" : "warning"}
      title={t(isDisabled ? "disabled.title" : "failing.title", { count: health.consecutive_failures })}
    >
      <p>
        {health.last_status_code && `HTTP ${health.last_status_code}. `}
        {diagnosis?.error_cause} {diagnosis?.error_fix}
      </p>
      {isDisabled && <p className="mt-1">{t("disabled.description")}</p>}
      {status === "enabled" && diagnosis && <DisableConditions health={health} diagnosis={diagnosis} />}
      <ButtonLink size="sm" className="mt-3" href={`/deliveries?endpoint_id=${id}`}>
        {t("failing.openLog")}
      </ButtonLink>
    </Alert>
  );
}

export function HealthAlerts({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints");
  const { status, collecting, health } = endpoint;
  return (
    <div className="mb-5 space-y-3 empty:hidden">
      {!collecting && (
        <Alert tone="danger" title={t("notCollecting.title")}>
          {t("notCollecting.description")}
        </Alert>
      )}
      {status === "paused" && collecting && <Alert tone="neutral">{t("pausedNote")}</Alert>}
      {(status === "disabled" || health.consecutive_failures > 0) && <FailureAlert endpoint={endpoint} />}
    </div>
  );
}
