import { Plus, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { fieldError } from "@/components/data/problem-error";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Fieldset } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { KINDS } from "../kinds";
import { dropsCredentials, type HeaderRow, repeatsName, type SectionProps } from "./draft";

const VERBATIM = { autoComplete: "off", autoCapitalize: "none", spellCheck: false };

function HeaderRows({ draft, change, error, saved }: SectionProps): ReactNode {
  const t = useTranslations("endpoints.form.headers");
  const rows = draft.headers;
  const errorOf = (row: HeaderRow): string | undefined =>
    repeatsName(rows, row) ? t("repeated") : fieldError(error, `headers.${row.name.trim()}`);

  function edit(row: HeaderRow, fields: Partial<HeaderRow>): void {
    change({ headers: rows.map((other) => (other === row ? { ...row, ...fields } : other)) });
  }

  return (
    <Fieldset label={t("label")} hint={t("hint")} error={rows.some(errorOf) ? undefined : fieldError(error, "headers")}>
      {rows.map((row, index) => (
        <div key={row.key} className="flex items-start gap-2">
          <div className="grid min-w-0 flex-1 items-start gap-2 sm:grid-cols-[2fr_3fr]">
            <Field label={t("name", { number: index + 1 })} hideLabel>
              <Input
                {...VERBATIM}
                autoFocus={!row.mask}
                placeholder="X-Api-Key"
                value={row.name}
                onChange={(event) => edit(row, { name: event.target.value })}
              />
            </Field>
            <Field label={t("value", { number: index + 1 })} hideLabel error={errorOf(row)}>
              <Input
                {...VERBATIM}
                placeholder={t(row.mask ? (dropsCredentials(draft, saved) ? "retype" : "kept") : "empty")}
                value={row.value}
                onChange={(event) => edit(row, { value: event.target.value })}
              />
            </Field>
          </div>
          <Button
            size="icon"
            variant="ghost"
            aria-label={t("remove", { number: index + 1 })}
            onClick={() => change({ headers: rows.filter((other) => other !== row) })}
          >
            <X aria-hidden />
          </Button>
        </div>
      ))}
      <Button
        size="sm"
        className="self-start"
        onClick={() => change({ headers: [...rows, { key: (rows.at(-1)?.key ?? 0) + 1, name: "", value: "" }] })}
      >
        <Plus aria-hidden />
        {t("add")}
      </Button>
    </Fieldset>
  );
}

export function RequestSection(props: SectionProps): ReactNode {
  const t = useTranslations("endpoints");
  const { draft, change, error } = props;
  return (
    <Card title={t("form.requests")}>
      <div className="space-y-5">
        {KINDS[draft.kind].hasUrl && <HeaderRows {...props} />}
        <Field label={t("rateLimit")} optional hint={t("form.rateLimitHint")} error={fieldError(error, "rate_limit")}>
          <Input
            name="rate_limit"
            inputMode="decimal"
            autoComplete="off"
            placeholder={t("noLimit")}
            value={draft.rateLimit}
            onChange={(event) => change({ rateLimit: event.target.value })}
          />
        </Field>
      </div>
    </Card>
  );
}
