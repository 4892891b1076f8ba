import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { useEndpointNames } from "@/components/endpoints/use-endpoint-names";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ButtonLink } from "@/components/ui/button-link";
import { Card } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import type { Concern } from "@/lib/history/attention";

const SHOWN_AT_FIRST = 4;

const TONES: Record<Concern["kind"], Tone> = {
  not_collecting: "danger",
  disabled: "danger",
  failing: "danger",
  failed_deliveries: "warning",
  paused: "warning",
};

function ConcernRow({ concern, name }: { concern: Concern; name: string }): ReactNode {
  const t = useTranslations("overview.attention");
  const { kind, endpoint_id: id, since, error_cause: cause, error_fix: fix } = concern;
  const isAboutDeliveries = kind === "failed_deliveries";
  const figures = {
    failures: concern.consecutive_failures,
    count: concern.failed_deliveries,
    more: String(concern.more_failed),
    since: () => since && <Time value={since} />,
  };
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-3 px-4 py-3.5 sm:px-5">
      <div className="min-w-0 flex-1 basis-72 space-y-1 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2.5 gap-y-1 font-medium">
          <span className="line-clamp-2">{name}</span>
          <Badge tone={TONES[kind]} dot>
            {t(`${kind}.name`)}
          </Badge>
        </p>
        <p>{t.rich(`${kind}.summary`, figures)}</p>
        {cause && (kind === "disabled" || kind === "failing") && (
          <p className="text-muted">
            {cause} {fix}
          </p>
        )}
      </div>
      <ButtonLink
        size="sm"
        href={isAboutDeliveries ? `/deliveries?endpoint_id=${id}&status=failed` : `/endpoints/${id}`}
      >
        {t(isAboutDeliveries ? "seeFailed" : "openEndpoint")}
        <span className="sr-only">: {name}</span>
      </ButtonLink>
    </li>
  );
}

export function Concerns({ concerns }: { concerns: Concern[] }): ReactNode {
  const t = useTranslations("overview.attention");
  const nameOf = useEndpointNames();
  const [showsAll, setShowsAll] = useState(false);
  const toggle = concerns.length > SHOWN_AT_FIRST && (
    <Button size="sm" variant="ghost" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? t("showFewer") : t("showAll", { count: concerns.length })}
    </Button>
  );
  return (
    <Card title={t("title")} actions={toggle} flush>
      <ul className="divide-y">
        {concerns.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((concern) => (
          <ConcernRow key={concern.endpoint_id} concern={concern} name={nameOf(concern.endpoint_id)} />
        ))}
      </ul>
    </Card>
  );
}
