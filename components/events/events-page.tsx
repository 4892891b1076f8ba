"use client";

import { RefreshCw, SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PagedView } from "@/components/data/paged-view";
import { ProblemError } from "@/components/data/problem-error";
import { usePages, useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { ButtonLink } from "@/components/ui/button-link";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import type { EventSummary } from "@/lib/history/events/browse";
import type { Page } from "@/lib/platform/paging";
import { useEventsAddress } from "./address";
import { EventDrawer } from "./event-drawer";
import { EventTable } from "./event-table";
import { Filters } from "./filters";
import { MemberPath } from "./member-path";
import { memberOf } from "./subject";

function NoEvents({ why }: { why: "none" | "noMatch" | "badFilter" }): ReactNode {
  const t = useTranslations("events.empty");
  if (why === "none") return <EmptyState title={t("none")} description={t("noneHint")} />;
  return <EmptyState icon={SearchX} title={t(why)} action={<ButtonLink href="/events">{t("clear")}</ButtonLink>} />;
}

export function EventsPage(): ReactNode {
  const t = useTranslations("events");
  const [{ event: openId, ...filters }, setAddress] = useEventsAddress();
  const query = usePages<EventSummary>("/events", filters);
  const first = query.data?.pages[0]?.data[0];
  // New events are only announced, so that no row moves while it is being read.
  const watch = { refetchInterval: 5000, enabled: query.isSuccess, gcTime: 0 };
  const latest = useRead<Page<EventSummary>>("/events", { ...filters, limit: 1 }, watch);
  const hasNews = latest.dataUpdatedAt > query.dataUpdatedAt && latest.data?.data[0]?.id !== first?.id;
  const isRefused = query.error instanceof ProblemError && query.error.problem.errors?.length;
  const member = filters.user_id && first && memberOf(first);

  return (
    <>
      <PageHeader
        title={t("title")}
        description={t("description")}
        actions={
          <Button
            variant={hasNews ? "primary" : "secondary"}
            pending={query.isRefetching}
            onClick={() => query.refetch()}
          >
            {!query.isRefetching && <RefreshCw aria-hidden />}
            {t(hasNews ? "showNew" : "refresh")}
          </Button>
        }
      />
      <Filters error={query.error} />
      <Card
        flush
        title={member && t("path.title", { name: [member.name, member.handle].filter(Boolean).join(" · ") })}
        description={t(query.hasNextPage ? "path.partial" : "path.whole")}
        actions={
          <Button size="sm" onClick={() => setAddress({ user_id: null })}>
            {t("path.stop")}
          </Button>
        }
      >
        {isRefused ? (
          <NoEvents why="badFilter" />
        ) : (
          <PagedView query={query} empty={<NoEvents why={Object.values(filters).some(Boolean) ? "noMatch" : "none"} />}>
            {(events) => (member ? <MemberPath events={events} /> : <EventTable events={events} />)}
          </PagedView>
        )}
      </Card>
      {openId && <EventDrawer id={openId} onClose={() => setAddress({ event: null })} />}
    </>
  );
}
