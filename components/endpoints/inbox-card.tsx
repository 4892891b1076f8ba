import { ChevronRight, ShieldCheck, ShieldX } from "lucide-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/use-read";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { indentJson } from "@/components/ui/indent-json";
import { QueryView } from "@/components/ui/query-view";
import { Time } from "@/components/ui/time";
import type { EndpointView } from "@/lib/endpoints/view";
import type { DeliverySummary, DeliveryView } from "@/lib/history/deliveries";
import { LatestCard } from "./latest-card";
import { StatusBadge } from "./status-badge";

/** The inbox answers 200 only to a request whose signature it has verified. */
function Verdict({ delivery }: { delivery: DeliverySummary }): ReactNode {
  const t = useTranslations("endpoints.inbox");
  if (delivery.last_status_code === null) return <StatusBadge delivery={delivery} />;
  const verified = delivery.last_status_code === 200;
  return (
    <Badge tone={verified ? "success" : "danger"}>
      {verified ? <ShieldCheck aria-hidden /> : <ShieldX aria-hidden />}
      {t(verified ? "verified" : "unverified")}
    </Badge>
  );
}

function SignedRequest({ id }: { id: string }): ReactNode {
  const t = useTranslations("endpoints");
  const query = useRead<DeliveryView>(`/deliveries/${id}`);
  return (
    <QueryView query={query}>
      {({ body, attempts }) => {
        const headers = Object.entries(attempts.at(-1)?.request_headers ?? {}).map((pair) => pair.join(": "));
        return (
          <div className="space-y-3 px-4 pb-4 sm:px-5">
            {headers.length > 0 && <CodeBlock wrap label={t("inbox.headers")} code={headers.join("\n")} />}
            <CodeBlock json wrap label={t("inbox.body")} code={indentJson(body)} copyValue={body} />
            <Link href={`/deliveries/${id}`} prefetch={false} className="link inline-block">
              {t("test.open")}
            </Link>
          </div>
        );
      }}
    </QueryView>
  );
}

function Requests({ deliveries }: { deliveries: DeliverySummary[] }): ReactNode {
  // The newest is open until the viewer opens or closes one. One that they opened stays when newer ones push it off the list.
  const [picked, setPicked] = useState<DeliverySummary | null>();
  const openId = picked === undefined ? deliveries[0]?.id : picked?.id;
  const shown = picked && !deliveries.some(({ id }) => id === picked.id) ? [...deliveries, picked] : deliveries;
  return (
    <ul className="divide-y">
      {shown.map((delivery) => (
        <li key={delivery.id}>
          <button
            type="button"
            aria-expanded={delivery.id === openId}
            onClick={() => setPicked(delivery.id === openId ? null : delivery)}
            className="group flex w-full flex-wrap items-center gap-x-2.5 gap-y-1 px-4 py-3 text-left -outline-offset-2 hover:bg-sunken sm:px-5"
          >
            <ChevronRight aria-hidden className="size-4 text-muted group-aria-expanded:rotate-90" />
            <code className="text-code font-medium">{delivery.type}</code>
            <Verdict delivery={delivery} />
            <Time value={delivery.created_at} className="ml-auto text-muted" />
          </button>
          {delivery.id === openId && <SignedRequest key={delivery.attempt_count} id={delivery.id} />}
        </li>
      ))}
    </ul>
  );
}

export function InboxCard({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints.inbox");
  return (
    <LatestCard endpointId={endpoint.id} title={t("title")} description={t("description")}>
      {(deliveries) => <Requests deliveries={deliveries} />}
    </LatestCard>
  );
}
