import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { STATUS_TONES } from "@/components/endpoints/status-badge";
import { eventsHref } from "@/components/events/address";
import { Alert } from "@/components/ui/alert";
import { CodeBlock } from "@/components/ui/code-block";
import { DescriptionItem, DescriptionList } from "@/components/ui/description-list";
import { indentJson } from "@/components/ui/indent-json";
import { Time } from "@/components/ui/time";
import type { DeliveryView } from "@/lib/history/deliveries";
import { logAddress } from "./address";
import { AttemptTimeline } from "./attempt-timeline";
import { memberName } from "./subject";

/** Did it arrive, why not, and what to do. */
function Outcome({ delivery }: { delivery: DeliveryView }): ReactNode {
  const t = useTranslations("deliveries.outcome");
  const { status, attempts, next_attempt_at: nextAt } = delivery;
  const last = attempts.at(-1);
  const chat = useTranslations("chat.log");
  if (delivery.unannounced)
    return (
      <Alert tone="neutral" title={chat("unannounced")}>
        {chat("unannouncedHint")}
      </Alert>
    );
  const awaitsSummary = status === "pending" && last?.chat && !last.error;
  return (
    <Alert tone={STATUS_TONES[status]} title={awaitsSummary ? chat("awaitsSummary") : t(status)}>
      {status !== "succeeded" && last?.error && (
        <p>
          {last.error_cause} {last.error_fix}
        </p>
      )}
      {nextAt && (
        <p className="mt-1">
          {t("next")} <Time value={nextAt} /> (<Time value={nextAt} format="absolute" />)
        </p>
      )}
    </Alert>
  );
}

export function DeliveryDetails({
  delivery,
  endpointName,
}: {
  delivery: DeliveryView;
  endpointName?: string;
}): ReactNode {
  const t = useTranslations("deliveries");
  const chat = useTranslations("chat.log");
  const isChat = delivery.unannounced || delivery.attempts.some((attempt) => attempt.chat);
  const { endpoint_id: endpointId, event_id: eventId, user_id: userId, username, test } = delivery;
  return (
    <div className="space-y-6">
      <Outcome delivery={delivery} />
      <DescriptionList>
        <DescriptionItem label={t("filters.endpoint_id")}>
          <Link prefetch={false} className="link" href={`/endpoints/${endpointId}`}>
            {endpointName ?? endpointId}
          </Link>
        </DescriptionItem>
        {!test && (
          <>
            <DescriptionItem label={t("filters.group_id")}>{delivery.group_title ?? delivery.group_id}</DescriptionItem>
            <DescriptionItem label={t("member")}>
              <Link
                prefetch={false}
                className="link"
                href={userId === null ? logAddress({ q: `${username}` }) : eventsHref({ user_id: String(userId) })}
              >
                <bdi>{memberName(delivery)}</bdi>
              </Link>{" "}
              <span className="text-muted">
                {delivery.user_name && username && `@${username} · `}
                {(delivery.user_name ?? username) && userId}
              </span>
            </DescriptionItem>
          </>
        )}
        {delivery.snippet && (
          <DescriptionItem label={t("message")}>
            <bdi>{delivery.snippet}</bdi>
          </DescriptionItem>
        )}
        <DescriptionItem label={t("filters.event_id")}>
          {test ? (
            <code className="text-code">{eventId}</code>
          ) : (
            <Link prefetch={false} className="link font-mono text-code" href={eventsHref({ event: eventId })}>
              {eventId}
            </Link>
          )}
        </DescriptionItem>
        <DescriptionItem label={t("when")}>
          <Time value={delivery.created_at} format="full" />
        </DescriptionItem>
      </DescriptionList>
      <section>
        <h3 className="mb-2 font-semibold">{t("attempt.title")}</h3>
        <AttemptTimeline delivery={delivery} />
      </section>
      <CodeBlock
        json
        wrap
        label={isChat ? chat("event") : t("attempt.requestBody")}
        code={indentJson(delivery.body)}
        copyValue={delivery.body}
      />
    </div>
  );
}
