import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { connectBotAction } from "@/app/(dashboard)/settings/telegram-actions";
import { ActionError } from "@/components/data/form";
import { useAction } from "@/components/data/use-action";
import { useRead } from "@/components/data/use-read";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import type { TelegramView } from "@/lib/telegram/bot";

/** Nothing, unless the viewer is an operator and the bot is getting no updates. */
export function BotProblem(): ReactNode {
  const t = useTranslations("telegram.problems");
  const common = useTranslations("common");
  const problem = useRead<TelegramView>("/telegram", undefined, { refetchInterval: 10_000 }).data?.bot?.problem;
  const connect = useAction(connectBotAction);
  if (!problem) return null;
  const isLasting = problem !== "unreachable";
  const retry = (
    <Button size="sm" pending={connect.isPending} onClick={() => connect.mutate()}>
      {common("retry")}
    </Button>
  );
  return (
    <div className="mb-6 space-y-3">
      <Alert
        tone={isLasting ? "danger" : "warning"}
        title={t(isLasting ? "stopped" : "waiting")}
        actions={isLasting && retry}
      >
        {t(problem)}
      </Alert>
      <ActionError error={connect.error} />
    </div>
  );
}
