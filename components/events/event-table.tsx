import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Table, TableBody, TableCell, TableHead, TableHeaderCell, TableRow, TableRowLink } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { EventSummary } from "@/lib/history/events/browse";
import { eventsHref, useEventsAddress } from "./address";
import { OUTCOME_TONES, type Outcome, OutcomeBadge, TypeMark } from "./badges";
import { excerptOf, groupName, memberOf } from "./subject";

function OutcomeCounts({ deliveries }: Pick<EventSummary, "deliveries">): ReactNode {
  const t = useTranslations("events");
  if (deliveries.length === 0) return <span className="text-muted">{t("noDelivery")}</span>;
  return (
    <span className="flex flex-wrap gap-1 xl:min-w-40">
      {(Object.keys(OUTCOME_TONES) as Outcome[]).map((outcome) => {
        const count = deliveries.filter((delivery) => delivery.outcome === outcome).length;
        return count > 0 && <OutcomeBadge key={outcome} outcome={outcome} count={count} />;
      })}
    </span>
  );
}

export function MemberLink({ event }: { event: Omit<EventSummary, "deliveries"> }): ReactNode {
  const t = useTranslations("events");
  const { name, handle } = memberOf(event);
  const shown = name ?? t("unnamedMember");
  return (
    <>
      {event.user_id === null ? (
        <bdi className="line-clamp-1 wrap-anywhere">{shown}</bdi>
      ) : (
        <Link
          href={eventsHref({ user_id: String(event.user_id) })}
          prefetch={false}
          title={t("follow")}
          className="relative z-1 line-clamp-1 min-h-6 w-fit content-center link wrap-anywhere"
        >
          <bdi>{shown}</bdi>
        </Link>
      )}
      {handle && <span className="line-clamp-1 text-xs text-muted wrap-anywhere">{handle}</span>}
    </>
  );
}

export function EventTable({ events }: { events: EventSummary[] }): ReactNode {
  const t = useTranslations("events");
  const types = useTranslations("eventTypes");
  const [address] = useEventsAddress();
  return (
    <Table label={t("title")} stacked={false}>
      <TableHead>
        <TableHeaderCell>{t("event")}</TableHeaderCell>
        <TableHeaderCell hideBelow="md">{t("member")}</TableHeaderCell>
        <TableHeaderCell hideBelow="md">{t("group")}</TableHeaderCell>
        <TableHeaderCell>{t("deliveries")}</TableHeaderCell>
        <TableHeaderCell hideBelow="md">{t("when")}</TableHeaderCell>
      </TableHead>
      <TableBody>
        {events.map((event) => (
          <TableRow key={event.id} selected={event.id === address.event}>
            <TableCell className="w-2/3 md:w-1/4">
              <div className="flex items-center gap-3">
                <TypeMark type={event.type} />
                <div className="min-w-0">
                  <TableRowLink href={eventsHref({ ...address, event: event.id })} scroll={false}>
                    {types(`${event.type}.name`)}
                  </TableRowLink>
                  <p className="line-clamp-1 text-xs text-muted wrap-anywhere">{excerptOf(event)}</p>
                  <p className="line-clamp-1 text-xs text-muted wrap-anywhere md:hidden">
                    <bdi className="text-ink">{memberOf(event).name ?? t("unnamedMember")}</bdi> ·{" "}
                    <bdi>{groupName(event)}</bdi>
                  </p>
                </div>
              </div>
            </TableCell>
            <TableCell hideBelow="md">
              <MemberLink event={event} />
            </TableCell>
            <TableCell hideBelow="md">
              <span className="line-clamp-2 wrap-anywhere">{groupName(event)}</span>
            </TableCell>
            <TableCell>
              <OutcomeCounts deliveries={event.deliveries} />
              <Time
                value={event.created_at}
                className="pointer-events-none mt-0.5 block text-xs text-muted md:hidden"
              />
            </TableCell>
            <TableCell hideBelow="md" className="text-muted">
              <Time value={event.created_at} />
            </TableCell>
          </TableRow>
        ))}
      </TableBody>
    </Table>
  );
}
