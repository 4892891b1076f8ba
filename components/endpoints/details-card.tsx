import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ChatDetails } from "@/components/chat/chat-details";
import { useAll } from "@/components/data/use-read";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { DescriptionItem, DescriptionList } from "@/components/ui/description-list";
import { Time } from "@/components/ui/time";
import type { GroupView } from "@/lib/accounts/groups";
import type { EndpointView } from "@/lib/endpoints/view";
import { KINDS } from "./kinds";
import { LastAttempt } from "./last-attempt";

const MOST_GROUPS_NAMED = 5;

function GroupNames({ ids }: { ids: number[] }): ReactNode {
  const t = useTranslations("endpoints");
  const groups = useAll<GroupView>("/groups").data;
  const names = ids.slice(0, MOST_GROUPS_NAMED).map((id) => groups?.find((group) => group.id === id)?.title ?? id);
  return t("groupNames", { names: names.join(", "), more: ids.length - names.length });
}

export function DetailsCard({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints");
  const headerNames = Object.keys(endpoint.headers);
  return (
    <Card title={t("details")}>
      <DescriptionList>
        {endpoint.url && (
          <DescriptionItem label={t("url")}>
            <code className="text-code">{endpoint.url}</code>
          </DescriptionItem>
        )}
        <ChatDetails endpoint={endpoint} />
        <DescriptionItem label={t("form.events")}>
          <span className="mt-1 flex flex-wrap gap-1">
            {endpoint.events.map((type) => (
              <Badge key={type}>{type}</Badge>
            ))}
          </span>
        </DescriptionItem>
        <DescriptionItem label={t("form.groups")}>
          {endpoint.group_ids ? <GroupNames ids={endpoint.group_ids} /> : t("form.allGroups.name")}
        </DescriptionItem>
        {headerNames.length > 0 && (
          <DescriptionItem label={t("form.headers.label")}>{headerNames.join(", ")}</DescriptionItem>
        )}
        {(KINDS[endpoint.kind].signed || endpoint.rate_limit !== null) && (
          <DescriptionItem label={t("rateLimit")}>
            {endpoint.rate_limit ? t("perSecond", { rate: endpoint.rate_limit }) : t("noLimit")}
          </DescriptionItem>
        )}
        <DescriptionItem label={t("lastDelivery")}>
          <LastAttempt health={endpoint.health} />
        </DescriptionItem>
        <DescriptionItem label={t("createdAt")}>
          <Time value={endpoint.created_at} format="full" />
        </DescriptionItem>
        <DescriptionItem label="ID">
          <code className="text-code select-all">{endpoint.id}</code>
        </DescriptionItem>
      </DescriptionList>
    </Card>
  );
}
