"use client";

import { ArrowUp, Download, RotateCw, SearchX } from "lucide-react";
import { usePathname } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { PagedView } from "@/components/data/paged-view";
import { readUrl } from "@/components/data/read";
import { useAll } from "@/components/data/use-read";
import { useEndpointName } from "@/components/endpoints/kinds";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ButtonLink } from "@/components/ui/button-link";
import { buttonStyles } from "@/components/ui/button-styles";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import type { EndpointView } from "@/lib/endpoints/view";
import { logAddress } from "./address";
import { DeliveryDrawer } from "./delivery-drawer";
import { FilterBar } from "./filter-bar";
import { LogTable } from "./log-table";
import { ReplayDialog } from "./replay-dialog";
import { type Filters, useFilters } from "./use-filters";
import { type LiveLog, rowElement, useLiveLog } from "./use-live-log";

const EXPORT_FORMATS = { csv: "CSV", jsonl: "JSON Lines" };

function ExportLinks({ filters }: { filters: Filters }): ReactNode {
  const t = useTranslations("deliveries.export");
  return Object.entries(EXPORT_FORMATS).map(([format, name]) => (
    <a
      key={format}
      download
      aria-label={t("label", { format: name })}
      href={readUrl("/deliveries/export", { ...filters, format })}
      className={buttonStyles({ size: "sm" })}
    >
      <Download aria-hidden />
      {name}
    </a>
  ));
}

function LiveState({ log: { news, isStale, showNews, query } }: { log: LiveLog }): ReactNode {
  const t = useTranslations("deliveries.live");
  if (isStale)
    return (
      <Badge dot tone="warning">
        {t("stale")}
      </Badge>
    );
  if (news.count === 0)
    return (
      query.isSuccess && (
        <Badge dot tone="success">
          {t("on")}
        </Badge>
      )
    );
  return (
    <Button size="sm" variant="primary" onClick={showNews}>
      <ArrowUp aria-hidden />
      {t(news.isMore ? "showMany" : "show", { count: news.count })}
    </Button>
  );
}

export function DeliveryLog(): ReactNode {
  const t = useTranslations("deliveries");
  const [filters, setFilters] = useFilters();
  const log = useLiveLog(filters);
  const { rows, query } = log;
  const nameOf = useEndpointName();
  const endpointNames = new Map(useAll<EndpointView>("/endpoints").data?.map((one) => [one.id, nameOf(one)]));
  const [selectedIds, setSelectedIds] = useState<string[]>([]);
  const selection = rows.filter(({ id }) => selectedIds.includes(id));
  const [isReplaying, setReplaying] = useState(false);

  // The drawer follows the address, which changes without asking the server for a page.
  const openId = usePathname().split("/")[2];
  const openIndex = rows.findIndex(({ id }) => id === openId);

  async function step(by: 1 | -1): Promise<void> {
    const isAtEnd = openIndex + by === rows.length;
    const loaded = isAtEnd
      ? (await query.fetchNextPage({ cancelRefetch: false })).data?.pages.flatMap(({ data }) => data)
      : rows;
    const id = loaded?.[openIndex + by]?.id;
    if (!id) return;
    window.history.replaceState(null, "", logAddress(filters, id));
    rowElement(id)?.scrollIntoView({ block: "nearest" });
  }

  function close(): void {
    window.history.pushState(null, "", logAddress(filters));
  }

  const empty =
    Object.keys(filters).length > 0 ? (
      <EmptyState icon={SearchX} title={t("noMatch.title")} description={t("noMatch.description")} />
    ) : (
      <EmptyState
        title={t("empty.title")}
        description={t("empty.description")}
        action={<ButtonLink href="/endpoints">{t("empty.action")}</ButtonLink>}
      />
    );

  return (
    <>
      <PageHeader title={t("title")} description={t("description")} actions={<ExportLinks filters={filters} />} />
      <FilterBar filters={filters} onChange={setFilters} endpointNames={endpointNames} error={query.error} />
      <Card flush>
        <div className="flex h-13 items-center justify-between gap-2 border-b px-4 sm:px-5">
          <LiveState log={log} />
          <Button
            size="sm"
            className="ml-auto"
            disabledReason={rows.length === 0 ? t("replay.count", { count: 0 }) : undefined}
            onClick={() => setReplaying(true)}
          >
            <RotateCw aria-hidden />
            {t("replay.open", { count: selection.length })}
          </Button>
        </div>
        <PagedView query={query} empty={empty}>
          {() => (
            <LogTable
              rows={rows}
              filters={filters}
              endpointNames={endpointNames}
              openId={openId}
              onOpen={(id) => window.history.pushState(null, "", logAddress(filters, id))}
              selected={selection.map(({ id }) => id)}
              onSelect={setSelectedIds}
            />
          )}
        </PagedView>
      </Card>
      {isReplaying && (
        <ReplayDialog
          filters={filters}
          selection={selection}
          onClose={(isStarted) => {
            setReplaying(false);
            if (isStarted) setSelectedIds([]);
          }}
        />
      )}
      {openId && (
        <DeliveryDrawer
          id={openId}
          endpointNames={endpointNames}
          canStep={(by) => openIndex >= 0 && (openIndex + by in rows || (by === 1 && query.hasNextPage))}
          onStep={step}
          onClose={close}
        />
      )}
    </>
  );
}
