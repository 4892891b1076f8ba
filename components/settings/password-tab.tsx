"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { changePasswordAction } from "@/app/(dashboard)/settings/actions";
import { Form } from "@/components/data/form";
import { fieldError } from "@/components/data/problem-error";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { toast } from "@/components/ui/toast-store";

export function PasswordTab({ email }: { email: string }): ReactNode {
  const t = useTranslations("settings.password");
  const auth = useTranslations("auth");
  const [changes, setChanges] = useState(0);
  const change = useAction(changePasswordAction, () => {
    setChanges(changes + 1);
    toast.success(t("changed"));
  });
  const submit = (
    <Button type="submit" variant="primary" pending={change.isPending}>
      {t("change")}
    </Button>
  );
  return (
    <Card title={t("change")} description={t("description")} className="max-w-lg">
      <Form
        key={changes}
        error={change.error}
        fields={["current", "password"]}
        footer={submit}
        onSubmit={(values) => change.mutate(values)}
      >
        {/* Tells a password manager which entry to update. */}
        <input hidden readOnly autoComplete="username" value={email} />
        <Field label={t("current")} error={fieldError(change.error, "current")}>
          <Input name="current" type="password" autoComplete="current-password" required />
        </Field>
        <Field label={t("new")} hint={auth("passwordHint")} error={fieldError(change.error, "password")}>
          <Input name="password" type="password" autoComplete="new-password" required />
        </Field>
      </Form>
    </Card>
  );
}
