import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { DescriptionItem } from "@/components/ui/description-list";
import type { EndpointView } from "@/lib/endpoints/view";
import { useChatNames } from "./chat-field";

function ChatName({ id }: { id: number }): ReactNode {
  return useChatNames().get(String(id)) ?? id;
}

/** Items for a chat endpoint's details. */
export function ChatDetails({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("chat");
  const { chat_id: chatId, raid_threshold: count, raid_window_seconds: seconds } = endpoint;
  if (count === null || seconds === null) return null;
  return (
    <>
      {chatId !== null && (
        <DescriptionItem label={t("telegram.chat")}>
          <ChatName id={chatId} />
        </DescriptionItem>
      )}
      <DescriptionItem label={t("announce")}>{t(endpoint.raids_only ? "raids.name" : "every.name")}</DescriptionItem>
      <DescriptionItem label={t("raid")}>{t("raidRule", { count, seconds })}</DescriptionItem>
    </>
  );
}
