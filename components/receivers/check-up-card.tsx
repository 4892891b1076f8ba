import { Stethoscope } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { checkUpAction } from "@/app/(dashboard)/endpoints/check-up-action";
import { useAction } from "@/components/data/use-action";
import { Alert } from "@/components/ui/alert";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import type { Tone } from "@/components/ui/tone";
import { ToneIcon } from "@/components/ui/tone-icon";
import type { CheckUpReport } from "@/lib/delivery/check-up";

type CheckResult = CheckUpReport["checks"][number];

const TONES: Record<CheckResult["grade"], Tone> = {
  pass: "success",
  warn: "warning",
  fail: "danger",
  skipped: "neutral",
};

function CheckRow({ check }: { check: CheckResult }): ReactNode {
  const t = useTranslations("receivers.checkUp");
  const { name, grade, finding, fix, status_code: status, duration_ms: ms, response_body: reply } = check;
  return (
    <li className="flex gap-2.5 py-3 last:pb-0">
      <ToneIcon tone={TONES[grade]} />
      <div className="min-w-0 flex-1 space-y-1">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h3 className="font-medium">{t(`checks.${name}`)}</h3>
          <Badge tone={TONES[grade]}>{t(`grades.${grade}`)}</Badge>
          <span className="text-xs text-muted tabular-nums max-sm:basis-full sm:ml-auto">
            {status !== null && `HTTP ${status} · `}
            {ms !== null && `${ms} ms`}
          </span>
        </div>
        <p className={fix ? undefined : "text-muted"}>{finding}</p>
        {fix && (
          <p className="text-muted">
            <span className="font-medium text-ink">{t("fix")}</span> {fix}
          </p>
        )}
        {fix && reply && (
          <p className="line-clamp-3 text-muted wrap-anywhere">
            <span className="font-medium text-ink">{t("reply")}</span> <samp className="text-code">{reply}</samp>
          </p>
        )}
      </div>
    </li>
  );
}

export function CheckUpCard({ endpointId }: { endpointId: string }): ReactNode {
  const t = useTranslations("receivers.checkUp");
  const { data: report, error, isPending, mutate } = useAction(checkUpAction);
  return (
    <Card
      title={t("title")}
      description={t("description")}
      actions={
        <Button variant="primary" pending={isPending} onClick={() => mutate(endpointId)}>
          <Stethoscope aria-hidden />
          {t("run")}
        </Button>
      }
    >
      {error ? (
        <Alert tone="danger">{error.message}</Alert>
      ) : (
        report && (
          <>
            <Alert tone={TONES[report.grade]} title={t(`verdicts.${report.grade}`)} />
            <ul className="mt-1 divide-y">
              {report.checks.map((check) => (
                <CheckRow key={check.name} check={check} />
              ))}
            </ul>
          </>
        )
      )}
    </Card>
  );
}
