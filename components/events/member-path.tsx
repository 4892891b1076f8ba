import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useEndpointNames } from "@/components/endpoints/use-endpoint-names";
import { Time } from "@/components/ui/time";
import type { EventSummary } from "@/lib/history/events/browse";
import { eventsHref, useEventsAddress } from "./address";
import { OutcomeBadge, TypeMark } from "./badges";
import { excerptOf, groupName } from "./subject";

/** One member's events, oldest first, each with its deliveries. `events` come newest first. */
export function MemberPath({ events }: { events: EventSummary[] }): ReactNode {
  const t = useTranslations("events");
  const types = useTranslations("eventTypes");
  const [address] = useEventsAddress();
  const nameOf = useEndpointNames();
  return (
    <ol aria-label={t("path.label")} className="p-4 sm:p-5">
      {events.toReversed().map((event) => (
        <li key={event.id} className="group flex gap-3">
          <div className="flex flex-col items-center">
            <TypeMark type={event.type} />
            <span className="my-1 w-px grow bg-line-strong group-last:hidden" />
          </div>
          <div className="min-w-0 flex-1 space-y-2 pt-1 pb-6 wrap-anywhere group-last:pb-0">
            <div className="flex flex-wrap items-baseline gap-x-3">
              <Link
                href={eventsHref({ ...address, event: event.id })}
                prefetch={false}
                scroll={false}
                className="link font-medium"
              >
                {types(`${event.type}.name`)}
              </Link>
              <span className="mr-auto text-muted">{groupName(event)}</span>
              <Time value={event.created_at} format="absolute" className="text-muted" />
            </div>
            {excerptOf(event) && <p className="line-clamp-3 border-l-2 border-line-strong pl-3">{excerptOf(event)}</p>}
            {event.deliveries.length === 0 && <p className="text-muted">{t("noDelivery")}</p>}
            <ul className="flex flex-wrap gap-2 empty:hidden">
              {event.deliveries.map(({ id, endpoint_id: endpointId, outcome }) => (
                <li key={id} className="max-w-full">
                  <Link
                    href={`/deliveries/${id}`}
                    prefetch={false}
                    className="flex items-center gap-2 rounded-lg border py-1 pr-1 pl-2.5 text-code hover:bg-sunken"
                  >
                    <span className="max-w-72 truncate">{nameOf(endpointId)}</span> <OutcomeBadge outcome={outcome} />
                  </Link>
                </li>
              ))}
            </ul>
          </div>
        </li>
      ))}
    </ol>
  );
}
