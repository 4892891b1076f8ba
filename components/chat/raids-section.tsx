import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { fieldError } from "@/components/data/problem-error";
import type { SectionProps } from "@/components/endpoints/form/draft";
import { Card } from "@/components/ui/card";
import { Radio } from "@/components/ui/choice";
import { Field, Fieldset } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

const NUMBERS = [
  ["raidThreshold", "raid_threshold"],
  ["raidWindow", "raid_window_seconds"],
] as const;

export function RaidsSection({ draft, change, error }: SectionProps): ReactNode {
  const t = useTranslations("chat");
  return (
    <Card title={t("messages")}>
      <div className="space-y-5">
        <Fieldset label={t("announce")}>
          <div className="grid gap-2.5 sm:grid-cols-2">
            {(["every", "raids"] as const).map((mode) => (
              <Radio
                key={mode}
                boxed
                name="raids_only"
                label={t(`${mode}.name`)}
                hint={t(`${mode}.hint`)}
                checked={draft.raidsOnly === (mode === "raids")}
                onChange={() => change({ raidsOnly: mode === "raids" })}
              />
            ))}
          </div>
        </Fieldset>
        <Fieldset label={t("raid")} hint={t("raidHint")}>
          <div className="grid items-start gap-2.5 sm:grid-cols-2">
            {NUMBERS.map(([key, name]) => (
              <Field key={key} label={t(key)} error={fieldError(error, name)}>
                <Input
                  name={name}
                  inputMode="numeric"
                  autoComplete="off"
                  value={draft[key]}
                  onChange={(event) => change({ [key]: event.target.value })}
                />
              </Field>
            ))}
          </div>
        </Fieldset>
      </div>
    </Card>
  );
}
