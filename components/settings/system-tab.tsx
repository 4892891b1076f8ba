"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { DescriptionItem, DescriptionList } from "@/components/ui/description-list";
import { QueryView } from "@/components/ui/query-view";
import type { SystemView } from "@/lib/api/system";

function Check({ ok, children }: { ok: boolean; children: string }): ReactNode {
  return (
    <Badge dot tone={ok ? "success" : "danger"}>
      {children}
    </Badge>
  );
}

export function SystemTab(): ReactNode {
  const t = useTranslations("settings.system");
  const query = useRead<SystemView>("/system", undefined, { refetchInterval: 10_000 });
  return (
    <Card title={t("title")} className="max-w-3xl">
      <QueryView query={query}>
        {({ database, scheduler, ...system }) => (
          <DescriptionList>
            <DescriptionItem label={t("version")}>{system.version}</DescriptionItem>
            <DescriptionItem label={t("address")}>{system.public_url}</DescriptionItem>
            <DescriptionItem label={t("database")}>
              {t(`databases.${database.kind}`, { version: database.version })}{" "}
              <Check ok={database.writable}>{t(database.writable ? "writable" : "notWritable")}</Check>
            </DescriptionItem>
            <DescriptionItem label={t("scheduler")}>
              {t(`schedulers.${scheduler.engine}`)}{" "}
              <Check ok={scheduler.reachable}>{t(scheduler.reachable ? "reachable" : "unreachable")}</Check>
              {!scheduler.reachable && <p className="mt-1 text-muted">{t("delayed")}</p>}
            </DescriptionItem>
            <DescriptionItem label={t("mail")}>
              {system.mail ? t("on") : t("off", { name: "SMTP_URL" })}
            </DescriptionItem>
            <DescriptionItem label={t("bot")}>
              {system.telegram ? t("on") : t("off", { name: "TELEGRAM_BOT_TOKEN" })}
            </DescriptionItem>
          </DescriptionList>
        )}
      </QueryView>
    </Card>
  );
}
