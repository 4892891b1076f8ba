import { ExternalLink } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { startLinkingAction, unlinkTelegramAction } from "@/app/(dashboard)/settings/telegram-actions";
import { ActionError } from "@/components/data/form";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { buttonStyles } from "@/components/ui/button-styles";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { CopyButton } from "@/components/ui/copy-button";
import type { TelegramView } from "@/lib/telegram/bot";

function Linked({ link }: { link: NonNullable<TelegramView["link"]> }): ReactNode {
  const t = useTranslations("telegram.link");
  const [asking, setAsking] = useState(false);
  const unlink = useAction(unlinkTelegramAction, () => setAsking(false));
  return (
    <div className="flex flex-wrap items-center justify-between gap-3">
      <p className="min-w-0 wrap-anywhere">
        <span className="font-medium">{t("linkedTo", { name: link.name })}</span>{" "}
        <span className="text-muted">{link.username ? `@${link.username}` : link.telegram_id}</span>
      </p>
      <Button variant="danger-outline" onClick={() => setAsking(true)}>
        {t("unlink")}
      </Button>
      <ConfirmDialog
        destructive
        open={asking}
        onClose={() => setAsking(false)}
        title={t("unlinkTitle")}
        description={t("unlinkDescription")}
        confirmLabel={t("unlink")}
        pending={unlink.isPending}
        onConfirm={() => unlink.mutate()}
      >
        <ActionError error={unlink.error} />
      </ConfirmDialog>
    </div>
  );
}

function Unlinked(): ReactNode {
  const t = useTranslations("telegram.link");
  const start = useAction(startLinkingAction);
  const url = start.data?.url;
  return (
    <div className="space-y-3">
      {url && <p>{t("pressStart")}</p>}
      <div className="flex flex-wrap gap-2">
        {url && (
          <>
            <a href={url} target="_blank" rel="noreferrer" className={buttonStyles({ variant: "primary" })}>
              <ExternalLink aria-hidden />
              {t("open")}
            </a>
            <CopyButton value={url} label={t("copy")} size="md" variant="secondary" />
          </>
        )}
        <Button variant={url ? "ghost" : "primary"} pending={start.isPending} onClick={() => start.mutate()}>
          {t(url ? "again" : "start")}
        </Button>
      </div>
      <ActionError error={start.error} />
    </div>
  );
}

export function LinkCard({ bot, link }: TelegramView): ReactNode {
  const t = useTranslations("telegram.link");
  const unlinked = bot?.updates === "off" ? <p className="text-muted">{t("off")}</p> : <Unlinked />;
  return (
    <Card title={t("title")} description={t("description")}>
      {link ? <Linked link={link} /> : unlinked}
    </Card>
  );
}
