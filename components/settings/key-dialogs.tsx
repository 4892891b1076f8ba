"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { createKeyAction, revokeKeyAction } from "@/app/(dashboard)/settings/actions";
import { FormDialog } from "@/components/data/form-dialog";
import { fieldError } from "@/components/data/problem-error";
import { useAction } from "@/components/data/use-action";
import { Radio } from "@/components/ui/choice";
import { Field, Fieldset } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { SecretDialog } from "@/components/ui/secret-dialog";
import type { KeyView } from "@/lib/accounts/keys";

export function NewKeyDialog({ isOperator, onClose }: { isOperator: boolean; onClose: () => void }): ReactNode {
  const t = useTranslations("settings.keys");
  const create = useAction(createKeyAction);
  if (create.data) {
    return (
      <SecretDialog
        title={t("created")}
        description={t("howToUse")}
        label={t("key")}
        value={create.data.key}
        onDone={onClose}
      />
    );
  }
  return (
    <FormDialog
      title={t("new")}
      submitLabel={t("create")}
      action={create}
      fields={["name"]}
      onSubmit={(values) => create.mutate(values)}
      onClose={onClose}
    >
      <Field label={t("name")} hint={t("nameHint")} error={fieldError(create.error, "name")}>
        <Input name="name" autoComplete="off" required data-autofocus />
      </Field>
      {isOperator && (
        <Fieldset label={t("scope")}>
          {(["full", "publish"] as const).map((scope) => (
            <Radio
              key={scope}
              boxed
              name="scope"
              value={scope}
              defaultChecked={scope === "full"}
              label={t(`scopes.${scope}.name`)}
              hint={t(`scopes.${scope}.hint`)}
            />
          ))}
        </Fieldset>
      )}
    </FormDialog>
  );
}

export function RevokeKeyDialog({ apiKey, onClose }: { apiKey: KeyView; onClose: () => void }): ReactNode {
  const t = useTranslations("settings.keys");
  const revoke = useAction(revokeKeyAction, onClose);
  return (
    <FormDialog
      destructive
      title={t("revokeTitle", { name: apiKey.name })}
      submitLabel={t("revoke")}
      action={revoke}
      onSubmit={() => revoke.mutate(apiKey.id)}
      onClose={onClose}
    >
      <p>{t("revokeWarning")}</p>
    </FormDialog>
  );
}
