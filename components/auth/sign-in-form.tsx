"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { signInAction } from "@/app/(visitor)/actions";
import { fieldError } from "@/components/data/problem-error";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { VisitorForm } from "./visitor-form";

export function SignInForm({ next }: { next: string }): ReactNode {
  const t = useTranslations("auth");
  return (
    <VisitorForm action={signInAction} fields={["email", "password"]} submitLabel={t("title")}>
      {(error) => (
        <>
          <input type="hidden" name="next" value={next} />
          <Field label={t("email")} error={fieldError(error, "email")}>
            <Input name="email" type="email" autoComplete="username" required autoFocus />
          </Field>
          <Field label={t("password")} error={fieldError(error, "password")}>
            <Input name="password" type="password" autoComplete="current-password" required />
          </Field>
        </>
      )}
    </VisitorForm>
  );
}
