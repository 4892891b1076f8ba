"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { requestResetAction } from "@/app/(visitor)/forgot-password/actions";
import { fieldError } from "@/components/data/problem-error";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { VisitorForm } from "./visitor-form";

export function ForgotPasswordForm(): ReactNode {
  const t = useTranslations();
  return (
    <VisitorForm action={requestResetAction} fields={["email"]} submitLabel={t("forgotPassword.submit")}>
      {(error) => (
        <Field label={t("auth.email")} error={fieldError(error, "email")}>
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
      )}
    </VisitorForm>
  );
}
