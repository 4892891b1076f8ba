"use client";

import { useTranslations } from "next-intl";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { FormDialog } from "./form-dialog";

/** For a loss that can't be undone: a click is not enough, a word must be typed. */
export function DeleteDialog({ children, ...props }: ComponentProps<typeof FormDialog>): ReactNode {
  const t = useTranslations("common.confirm");
  const [typed, setTyped] = useState("");
  const word = t("word");
  const prompt = t("prompt", { word });
  return (
    <FormDialog {...props} destructive disabledReason={typed.trim().toLowerCase() === word ? undefined : prompt}>
      {children}
      <Field label={prompt}>
        <Input
          data-autofocus
          autoComplete="off"
          autoCapitalize="none"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
