import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ProblemError } from "@/components/data/problem-error";
import { useRead } from "@/components/data/use-read";
import { useEndpointNames } from "@/components/endpoints/use-endpoint-names";
import { CodeBlock } from "@/components/ui/code-block";
import { DescriptionItem, DescriptionList } from "@/components/ui/description-list";
import { Drawer } from "@/components/ui/drawer";
import { EmptyState } from "@/components/ui/empty-state";
import { indentJson } from "@/components/ui/indent-json";
import { QueryView } from "@/components/ui/query-view";
import { Time } from "@/components/ui/time";
import type { EventDetail } from "@/lib/history/events/browse";
import { OutcomeBadge } from "./badges";
import { MemberLink } from "./event-table";
import { groupName } from "./subject";

function Outcomes({ endpoints }: Pick<EventDetail, "endpoints">): ReactNode {
  const t = useTranslations("events");
  const nameOf = useEndpointNames();
  if (endpoints.length === 0) return <p className="text-muted">{t("drawer.noEndpoints")}</p>;
  const sentFirst = endpoints.toSorted((a, b) => Number(a.delivery_id === null) - Number(b.delivery_id === null));
  return (
    <ul className="divide-y rounded-lg border">
      {sentFirst.map(({ endpoint_id: id, delivery_id: deliveryId, outcome, attempt_count: attempts }) => (
        <li key={id} className="space-y-1 px-3.5 py-3">
          <p className="flex items-start justify-between gap-3">
            <span className="line-clamp-2 font-medium wrap-anywhere">{nameOf(id)}</span>
            <OutcomeBadge outcome={outcome} />
          </p>
          <p className="text-muted">
            {t(`outcomes.${outcome}.why`, { attempts })}{" "}
            <Link
              href={deliveryId ? `/deliveries/${deliveryId}` : `/endpoints/${id}`}
              prefetch={false}
              className="link"
            >
              {t(deliveryId ? "drawer.openDelivery" : "drawer.openEndpoint")}
            </Link>
          </p>
        </li>
      ))}
    </ul>
  );
}

function Details({ event }: { event: EventDetail }): ReactNode {
  const t = useTranslations("events");
  return (
    <div className="space-y-6">
      <DescriptionList>
        <DescriptionItem label={t("member")}>
          <MemberLink event={event} />
        </DescriptionItem>
        <DescriptionItem label={t("group")}>{groupName(event)}</DescriptionItem>
        <DescriptionItem label={t("when")}>
          <Time value={event.created_at} format="full" />
        </DescriptionItem>
      </DescriptionList>
      <section>
        <h3 className="mb-2 font-semibold">{t("drawer.endpoints")}</h3>
        <Outcomes endpoints={event.endpoints} />
      </section>
      <CodeBlock json label={t("drawer.data")} code={indentJson(event.data_text)} copyValue={event.data_text} wrap />
    </div>
  );
}

export function EventDrawer({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const t = useTranslations("events");
  const types = useTranslations("eventTypes");
  const query = useRead<EventDetail>(`/events/${encodeURIComponent(id)}`, undefined, { refetchInterval: 3000 });
  const isGone = query.error instanceof ProblemError && query.error.status === 404;
  return (
    <Drawer
      open
      onClose={onClose}
      title={query.data ? types(`${query.data.type}.name`) : t("event")}
      description={<span className="font-mono text-code">{id}</span>}
    >
      {isGone ? (
        <EmptyState title={t("drawer.gone")} description={t("drawer.goneHint")} />
      ) : (
        <QueryView query={query}>{(event) => <Details event={event} />}</QueryView>
      )}
    </Drawer>
  );
}
