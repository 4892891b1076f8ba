import { clsx } from "clsx";
import { Check } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/use-read";
import { Alert } from "@/components/ui/alert";
import { ButtonLink } from "@/components/ui/button-link";
import { Card } from "@/components/ui/card";
import type { EndpointView } from "@/lib/endpoints/view";
import type { Attention } from "@/lib/history/attention";
import type { Page } from "@/lib/platform/paging";

type Done = Attention["first_steps"];

function Marker({ number, isDone }: { number: number; isDone: boolean }): ReactNode {
  const t = useTranslations("overview.checklist");
  return (
    <span
      className={clsx(
        "grid size-6 shrink-0 place-items-center rounded-full border text-xs font-medium",
        isDone ? "border-success/20 bg-success-soft text-success" : "border-line-strong text-muted",
      )}
    >
      {isDone ? <Check role="img" aria-label={t("done")} className="size-3.5" /> : number}
    </span>
  );
}

export function Checklist({ done, isOperator }: { done: Done; isOperator: boolean }): ReactNode {
  const t = useTranslations("overview.checklist");
  const [neededGroup] = useState(isOperator && !done.group);
  const newest = useRead<Page<EndpointView>>("/endpoints", { limit: 1 }, { enabled: done.endpoint }).data?.data[0];
  const steps: (keyof Done)[] = neededGroup ? ["endpoint", "ping", "group", "event"] : ["endpoint", "ping", "event"];
  const next = steps.find((step) => !done[step]);
  const links: Record<keyof Done, string | false> = {
    endpoint: "/endpoints/new",
    ping: done.endpoint && `/endpoints/${newest?.id ?? ""}`,
    group: "/groups",
    event: isOperator && done.group && done.endpoint && "/groups",
  };
  const progress = { done: steps.filter((step) => done[step]).length, total: steps.length };

  return (
    <Card
      title={t("title")}
      description={<span role="status">{t(next ? "progress" : "finished", progress)}</span>}
      flush
    >
      <ol className="divide-y">
        {steps.map((step, index) => (
          <li key={step} className="flex gap-3 px-4 py-3.5 sm:px-5">
            <Marker number={index + 1} isDone={done[step]} />
            <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-6 gap-y-2.5">
              <div className="min-w-0 flex-1 basis-64">
                <p className={clsx("leading-6 font-medium", done[step] && "text-muted")}>{t(`${step}.title`)}</p>
                {!done[step] && <p className="text-muted">{t(`${step}.hint`, { operator: String(isOperator) })}</p>}
              </div>
              {!done[step] && links[step] && (
                <ButtonLink size="sm" variant={step === next ? "primary" : "secondary"} href={links[step]}>
                  {t(`${step}.action`)}
                </ButtonLink>
              )}
            </div>
          </li>
        ))}
      </ol>
      {!isOperator && !done.group && <Alert className="mx-4 mb-4 sm:mx-5">{t("noGroup")}</Alert>}
    </Card>
  );
}
