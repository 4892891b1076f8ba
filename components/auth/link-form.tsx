"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { redeemLinkAction } from "@/app/(visitor)/actions";
import { fieldError } from "@/components/data/problem-error";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import type { OpenLink } from "@/lib/accounts/links";
import { VisitorForm } from "./visitor-form";

interface LinkFormProps extends Pick<OpenLink, "purpose" | "email" | "name"> {
  token: string;
}

export function LinkForm({ token, purpose, email, name }: LinkFormProps): ReactNode {
  const t = useTranslations("auth");
  return (
    <VisitorForm action={redeemLinkAction} fields={["email", "name", "password"]} submitLabel={t(`${purpose}.submit`)}>
      {(error) => (
        <>
          <input type="hidden" name="token" value={token} />
          <Field label={t("email")} error={fieldError(error, "email")}>
            <Input
              name="email"
              type="email"
              autoComplete="username"
              required
              defaultValue={email ?? ""}
              readOnly={email !== null}
            />
          </Field>
          {purpose !== "reset" && (
            <Field label={t("name")} optional error={fieldError(error, "name")}>
              <Input name="name" autoComplete="name" defaultValue={name ?? ""} />
            </Field>
          )}
          <Field label={t("password")} hint={t("passwordHint")} error={fieldError(error, "password")}>
            <Input name="password" type="password" autoComplete="new-password" required />
          </Field>
        </>
      )}
    </VisitorForm>
  );
}
