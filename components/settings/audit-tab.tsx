"use client";

import { ScrollText } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PagedView } from "@/components/data/paged-view";
import { usePages } from "@/components/data/use-read";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Table, TableBody, TableCell, TableColumns, TableRow } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { AuditEntryView } from "@/lib/accounts/audit-log";

/** The parts of an entry's detail that name what was changed. */
function subjectOf({ detail: { title, name, email, url } }: AuditEntryView): string {
  return [title, name, email, url].filter(Boolean).join(" · ");
}

export function AuditTab({ isOperator }: { isOperator: boolean }): ReactNode {
  const t = useTranslations("settings.audit");
  const query = usePages<AuditEntryView>("/audit");
  return (
    <Card flush title={t("title")} description={t(isOperator ? "everyones" : "own")}>
      <PagedView query={query} empty={<EmptyState icon={ScrollText} title={t("empty")} />}>
        {(entries) => (
          <Table label={t("title")}>
            <TableColumns names={[t("change"), t("who"), t("when")]} />
            <TableBody>
              {entries.map((entry) => (
                <TableRow key={entry.id}>
                  <TableCell className="wrap-anywhere sm:w-1/2">
                    <p className="font-medium">{t(`actions.${entry.action}`)}</p>
                    <p className="line-clamp-2 text-xs text-muted">
                      {subjectOf(entry)} <code className="inline-block">{entry.target_id}</code>
                    </p>
                  </TableCell>
                  <TableCell label={t("who")} className="wrap-anywhere">
                    {entry.actor_name}
                    {entry.key_id && <p className="text-xs text-muted">{t("withKey", { id: entry.key_id })}</p>}
                  </TableCell>
                  <TableCell label={t("when")}>
                    <Time value={entry.created_at} format="full" />
                  </TableCell>
                </TableRow>
              ))}
            </TableBody>
          </Table>
        )}
      </PagedView>
    </Card>
  );
}
