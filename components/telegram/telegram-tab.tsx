"use client";

import { Bot } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { connectBotAction } from "@/app/(dashboard)/settings/telegram-actions";
import { ActionError } from "@/components/data/form";
import { useAction } from "@/components/data/use-action";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { DescriptionItem, DescriptionList } from "@/components/ui/description-list";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryView } from "@/components/ui/query-view";
import { toast } from "@/components/ui/toast-store";
import type { TelegramView } from "@/lib/telegram/bot";
import { BotProblem } from "./bot-problem";
import { LinkCard } from "./link-card";

function BotCard({ bot }: { bot: NonNullable<TelegramView["bot"]> }): ReactNode {
  const t = useTranslations("telegram.bot");
  const connect = useAction(connectBotAction, () => toast.success(t("webhookSet")));
  return (
    <Card title={t("title")} description={bot.updates !== "off" && t("description")}>
      <div className="space-y-4">
        <DescriptionList>
          {bot.username && <DescriptionItem label={t("username")}>@{bot.username}</DescriptionItem>}
          <DescriptionItem label={t("updates")}>{t(bot.problem ? "none" : bot.updates)}</DescriptionItem>
          {bot.push_url && (
            <DescriptionItem label={t("pushUrl")}>
              <code className="text-code select-all">{bot.push_url}</code>
            </DescriptionItem>
          )}
        </DescriptionList>
        {bot.push_url && (
          <div className="flex flex-wrap items-center gap-3">
            <Button pending={connect.isPending} onClick={() => connect.mutate()}>
              {t("setWebhook")}
            </Button>
            <p className="text-muted">{t("setWebhookHint")}</p>
          </div>
        )}
        <ActionError error={connect.error} />
      </div>
    </Card>
  );
}

export function TelegramTab({ isOperator }: { isOperator: boolean }): ReactNode {
  const t = useTranslations("telegram.noBot");
  // Linking ends in another app, so the page finds out by asking.
  const query = useRead<TelegramView>("/telegram", undefined, {
    refetchInterval: ({ state }) => (state.data?.bot && !state.data.link ? 2000 : false),
  });
  return (
    <QueryView query={query}>
      {({ bot, link }) => (
        <>
          <BotProblem />
          <div className="space-y-6">
            {(bot || link) && <LinkCard bot={bot} link={link} />}
            {bot && isOperator && <BotCard bot={bot} />}
            {!bot && (
              <Card flush>
                <EmptyState icon={Bot} title={t("title")} description={t(isOperator ? "operator" : "admin")} />
              </Card>
            )}
          </div>
        </>
      )}
    </QueryView>
  );
}
