import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useAll } from "@/components/data/use-read";
import { ToneIcon } from "@/components/ui/tone-icon";
import type { ChatView } from "@/lib/telegram/chat-list";

/** Says so when the bot can't see what happens in a group that it is in, or was in. */
export function BotStanding({ groupId }: { groupId: number }): ReactNode {
  const t = useTranslations("telegram.standing");
  const standing = useAll<ChatView>("/telegram/chats").data?.find(({ id }) => id === groupId)?.bot;
  if (!standing || standing === "admin") return null;
  return (
    <p className="mt-1 flex max-w-md gap-1.5 text-muted">
      <ToneIcon tone="warning" />
      {t(standing)}
    </p>
  );
}
