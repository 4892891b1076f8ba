import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { fieldError } from "@/components/data/problem-error";
import { Alert } from "@/components/ui/alert";
import { Card } from "@/components/ui/card";
import { Radio } from "@/components/ui/choice";
import { Field, Fieldset } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { type EndpointKind, KINDS } from "../kinds";
import { dropsCredentials, type SectionProps } from "./draft";

export function DestinationSection({ draft, change, error, saved }: SectionProps): ReactNode {
  const t = useTranslations("endpoints");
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
          <Field label={t("url")} hint={t("form.urlHint")} error={fieldError(error, "url")}>
            <Input
              name="url"
              inputMode="url"
              autoComplete="off"
              autoCapitalize="none"
              spellCheck={false}
              required
              placeholder="https://example.com/webhooks/telm"
              value={draft.url}
              onChange={(event) => change({ url: event.target.value })}
            />
          </Field>
        )}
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
