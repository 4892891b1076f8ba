import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import type { ChatRecord } from "@/lib/delivery/chat/post";

/** What one attempt posted in a chat. */
export function SentMessage({ chat }: { chat: ChatRecord }): ReactNode {
  const t = useTranslations("chat.log");
  return <CodeBlock wrap label={t("message", { count: chat.shared_by })} code={chat.message} />;
}
