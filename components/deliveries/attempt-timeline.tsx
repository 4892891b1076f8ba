import { ChevronDown, ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { SentMessage } from "@/components/chat/sent-message";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { CopyButton } from "@/components/ui/copy-button";
import { DescriptionItem, DescriptionList } from "@/components/ui/description-list";
import { Time } from "@/components/ui/time";
import type { DeliveryView } from "@/lib/history/deliveries";
import { curlCommand } from "./curl";

type Attempt = DeliveryView["attempts"][number];

function headerLines(headers: Record<string, string>): string {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n");
}

function AttemptDetails({ attempt, body }: { attempt: Attempt; body: string }): ReactNode {
  const t = useTranslations("deliveries.attempt");
  const facts = {
    cause: attempt.error_cause,
    fix: attempt.error_fix,
    detail: attempt.error_detail,
    started: <Time value={attempt.started_at} format="full" />,
    url: attempt.url,
    address: attempt.address,
  };
  const headers = {
    responseHeaders: headerLines(attempt.response_headers ?? {}),
    requestHeaders: headerLines(attempt.request_headers),
  };
  return (
    <div className="space-y-3 border-t p-3.5">
      <DescriptionList>
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <DescriptionItem key={name} label={t(name as keyof typeof facts)}>
                {value}
              </DescriptionItem>
            ),
        )}
      </DescriptionList>
      {attempt.chat && <SentMessage chat={attempt.chat} />}
      {attempt.response_body && <CodeBlock wrap label={t("responseBody")} code={attempt.response_body} />}
      {(headers.responseHeaders || headers.requestHeaders) && (
        // Folded, or they would push the earlier attempts out of sight.
        <details className="group/headers space-y-3 not-open:space-y-0">
          <summary className="flex min-h-6 w-fit list-none items-center gap-1 rounded-sm font-medium">
            <ChevronRight aria-hidden className="size-4 text-muted group-open/headers:rotate-90" />
            {t("headers")}
          </summary>
          {Object.entries(headers).map(
            ([name, code]) => code && <CodeBlock key={name} wrap label={t(name as keyof typeof headers)} code={code} />,
          )}
        </details>
      )}
      {attempt.url && headers.requestHeaders && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
          <CopyButton label={t("curl")} value={curlCommand(attempt.url, attempt.request_headers, body)} />
          <p className="flex-1 basis-56 text-xs text-muted">{t("curlHint")}</p>
        </div>
      )}
    </div>
  );
}

/** Newest first. The one that was newest when the delivery was opened starts unfolded. */
export function AttemptTimeline({ delivery: { attempts, body } }: { delivery: DeliveryView }): ReactNode {
  const t = useTranslations("deliveries");
  const [unfolded] = useState(attempts.at(-1)?.number);
  if (attempts.length === 0) return <p className="text-muted">{t("attempt.none")}</p>;
  return (
    <ol className="space-y-2">
      {attempts.toReversed().map((attempt) => (
        <li key={attempt.number}>
          <details open={attempt.number === unfolded} className="group rounded-lg border">
            <summary className="flex cursor-pointer list-none items-center gap-3 rounded-lg px-3.5 py-2.5 hover:bg-sunken">
              <span className="flex flex-1 flex-wrap items-center gap-x-3 gap-y-1">
                <span className="font-medium">{t("attempt.number", { number: attempt.number })}</span>
                <Badge tone={attempt.error ? "danger" : "success"}>
                  {attempt.status_code ? `HTTP ${attempt.status_code}` : t("noAnswer")}
                </Badge>
                <span className="text-muted tabular-nums">{t("attempt.duration", { ms: attempt.duration_ms })}</span>
                <Time value={attempt.started_at} className="text-muted sm:ml-auto" />
              </span>
              <ChevronDown aria-hidden className="size-4 shrink-0 text-muted group-open:rotate-180" />
            </summary>
            <AttemptDetails attempt={attempt} body={body} />
          </details>
        </li>
      ))}
    </ol>
  );
}
