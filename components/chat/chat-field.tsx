import Link from "next/link";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { fieldError } from "@/components/data/problem-error";
import { useAll, useRead } from "@/components/data/use-read";
import type { SectionProps } from "@/components/endpoints/form/draft";
import { Alert } from "@/components/ui/alert";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import type { TelegramView } from "@/lib/telegram/bot";
import type { ChatView } from "@/lib/telegram/chat-list";

const OTHER = "other";

/** The Telegram chats that the viewer is known to be in, by id. */
export function useChatNames(): Map<string, string> {
  const t = useTranslations("chat.telegram");
  const link = useRead<TelegramView>("/telegram").data?.link;
  const chats = useAll<ChatView>("/telegram/chats").data ?? [];
  const names = chats
    .filter(({ bot }) => bot !== "absent")
    .map(({ id, title }) => [String(id), title || String(id)] as const);
  return new Map(link ? [[String(link.telegram_id), t("private")], ...names] : names);
}

export function ChatField({ draft, change, error }: SectionProps): ReactNode {
  const t = useTranslations("chat.telegram");
  const telegram = useRead<TelegramView>("/telegram").data;
  const names = useChatNames();
  const [choseOther, setChoseOther] = useState(false);
  const isTyped = choseOther || (draft.chatId !== "" && !names.has(draft.chatId));
  const problem = fieldError(error, "chat_id");
  const lack = telegram && (!telegram.bot ? "noBot" : !telegram.link && telegram.bot.updates !== "off" && "notLinked");
  return (
    <>
      {lack && (
        <Alert tone="warning">
          {t(lack)}{" "}
          <Link href="/settings?tab=telegram" className="link">
            {t("settings")}
          </Link>
        </Alert>
      )}
      <Field label={t("chat")} hint={t("hint")} error={isTyped ? undefined : problem}>
        <Select
          value={isTyped ? OTHER : draft.chatId}
          onChange={({ target: { value } }) => {
            setChoseOther(value === OTHER);
            change({ chatId: value === OTHER ? "" : value });
          }}
        >
          <option value="">{t("choose")}</option>
          {[...names].map(([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
          <option value={OTHER}>{t("other")}</option>
        </Select>
      </Field>
      {isTyped && (
        <Field label={t("id")} error={problem}>
          <Input
            name="chat_id"
            autoComplete="off"
            placeholder="-1001234567890"
            value={draft.chatId}
            onChange={(event) => {
              setChoseOther(true);
              change({ chatId: event.target.value });
            }}
          />
        </Field>
      )}
    </>
  );
}
