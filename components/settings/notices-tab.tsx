"use client";

import { BellOff } from "lucide-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useState } from "react";
import { markNoticesReadAction } from "@/app/(dashboard)/settings/actions";
import { PagedView } from "@/components/data/paged-view";
import { useAction } from "@/components/data/use-action";
import { useAll, usePages } from "@/components/data/use-read";
import { useEndpointName } from "@/components/endpoints/kinds";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Time } from "@/components/ui/time";
import { ToneIcon } from "@/components/ui/tone-icon";
import type { EndpointView } from "@/lib/endpoints/view";
import type { NoticeView } from "@/lib/notices/list";

const TONES = {
  "endpoint.failing": "warning",
  "endpoint.disabled": "danger",
  "endpoint.recovered": "success",
} as const;

function Notices({ notices }: { notices: NoticeView[] }): ReactNode {
  const t = useTranslations("settings.notices");
  const nameOf = useEndpointName();
  const endpoints = useAll<EndpointView>("/endpoints").data;
  const { mutate: markRead } = useAction(markNoticesReadAction);
  // Showing them marks them as read, but they stay marked as new for this visit.
  const [newIds, setNewIds] = useState<string[]>([]);
  const unreadIds = notices.flatMap(({ id, read }) => (read ? [] : [id]));
  if (unreadIds.some((id) => !newIds.includes(id))) setNewIds([...newIds, ...unreadIds]);
  const [newestUnread] = unreadIds;

  useEffect(() => {
    if (newestUnread) markRead(newestUnread);
  }, [newestUnread, markRead]);

  return (
    <ul className="divide-y">
      {notices.map((notice) => {
        const endpoint = endpoints?.find(({ id }) => id === notice.endpoint_id);
        return (
          <li key={notice.id} className="flex gap-3 px-4 py-3 sm:px-5">
            <ToneIcon tone={TONES[notice.kind]} />
            <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere">
              <div className="flex flex-wrap items-center gap-x-2">
                <p className="font-medium">{t(`kinds.${notice.kind}`)}</p>
                {newIds.includes(notice.id) && <Badge tone="info">{t("new")}</Badge>}
                <Time value={notice.created_at} className="text-muted max-sm:w-full sm:ml-auto" />
              </div>
              <Link href={`/endpoints/${notice.endpoint_id}`} prefetch={false} className="link">
                {endpoint ? nameOf(endpoint) : notice.endpoint_id}
              </Link>
              {notice.kind !== "endpoint.recovered" && (
                <p className="text-muted">
                  {notice.error_cause} {notice.error_fix}
                </p>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

export function NoticesTab(): ReactNode {
  const t = useTranslations("settings.notices");
  const query = usePages<NoticeView>("/notices");
  return (
    <Card flush title={t("title")} description={t("description")}>
      <PagedView query={query} empty={<EmptyState icon={BellOff} title={t("empty")} />}>
        {(notices) => <Notices notices={notices} />}
      </PagedView>
    </Card>
  );
}
