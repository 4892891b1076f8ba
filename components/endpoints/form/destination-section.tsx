import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ChatField } from "@/components/chat/chat-field";
import { fieldError } from "@/components/data/problem-error";
import { Alert } from "@/components/ui/alert";
import { Card } from "@/components/ui/card";
import { Radio } from "@/components/ui/choice";
import { Field, Fieldset } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { type EndpointKind, KINDS } from "../kinds";
import { dropsCredentials, type SectionProps } from "./draft";

const URL_EXAMPLES: Partial<Record<EndpointKind, string>> = {
  webhook: "https://example.com/webhooks/telm",
  slack: "https://hooks.slack.com/services/…",
  discord: "https://discord.com/api/webhooks/…",
};

export function DestinationSection(props: SectionProps): ReactNode {
  const { draft, change, error, saved } = props;
  const t = useTranslations("endpoints");
  const chat = useTranslations("chat");
  const urlHint = draft.kind === "slack" || draft.kind === "discord" ? chat(draft.kind) : t("form.urlHint");
  return (
    <Card title={t("form.destination")}>
      <div className="space-y-5">
        {!saved && (
          <Fieldset label={t("form.kind")}>
            <div className="grid gap-2.5 sm:grid-cols-2">
              {(Object.keys(KINDS) as EndpointKind[]).map((kind) => (
                <Radio
                  key={kind}
                  boxed
                  name="kind"
                  label={t(`kinds.${kind}.name`)}
                  hint={t(`kinds.${kind}.hint`)}
                  checked={draft.kind === kind}
                  onChange={() => change({ kind })}
                />
              ))}
            </div>
          </Fieldset>
        )}
        {KINDS[draft.kind].hasUrl && (
          <Field label={t("url")} hint={urlHint} error={fieldError(error, "url")}>
            <Input
              name="url"
              inputMode="url"
              autoComplete="off"
              autoCapitalize="none"
              spellCheck={false}
              required
              placeholder={URL_EXAMPLES[draft.kind]}
              value={draft.url}
              onChange={(event) => change({ url: event.target.value })}
            />
          </Field>
        )}
        {draft.kind === "telegram" && <ChatField {...props} />}
        {dropsCredentials(draft, saved) && (
          <Alert tone="warning" title={t("form.newHost.title")}>
            {t("form.newHost.description")}
          </Alert>
        )}
        <Field label={t("form.description")} optional error={fieldError(error, "description")}>
          <Input
            name="description"
            autoComplete="off"
            value={draft.description}
            onChange={(event) => change({ description: event.target.value })}
          />
        </Field>
      </div>
    </Card>
  );
}
