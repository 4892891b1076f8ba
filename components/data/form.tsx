"use client";

import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { Alert } from "@/components/ui/alert";
import { fieldError, ProblemError } from "./problem-error";

/** Words for a failed action. Anything but a refusal means that the server's answer never came. */
export function useErrorText(): (error: Error) => string {
  const t = useTranslations("common");
  return (error) => (error instanceof ProblemError ? error.message : t("actionFailed"));
}

export function ActionError({ error }: { error: Error | null }): ReactNode {
  const errorText = useErrorText();
  return error && <Alert tone="danger">{errorText(error)}</Alert>;
}

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  error: Error | null;
  /** The fields that show their own errors. Any other refusal is shown after them. */
  fields?: string[];
  /** The buttons. */
  footer?: ReactNode;
  onSubmit: (values: Record<string, string>, data: FormData) => void;
}

/** Keeps what was typed when it is refused, and moves the focus to the first field at fault. */
export function Form({ error, fields = [], footer, onSubmit, className, children, ...props }: FormProps): ReactNode {
  const formRef = useRef<HTMLFormElement>(null);

  useEffect(() => {
    if (!error) return;
    const invalid = "[aria-invalid=true], fieldset:has(> div > [role=alert]) input";
    formRef.current?.querySelector<HTMLElement>(invalid)?.focus();
  }, [error]);

  return (
    <form
      // Until the page is hydrated, "dialog" sends nothing. The default would put every field in the URL.
      method={props.action ? undefined : "dialog"}
      {...props}
      ref={formRef}
      noValidate
      className={clsx("space-y-5", className)}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        const data = new FormData(event.currentTarget);
        onSubmit(Object.fromEntries(data) as Record<string, string>, data);
      }}
    >
      {children}
      {!fields.some((field) => fieldError(error, field)) && <ActionError error={error} />}
      {footer && <div className="flex flex-wrap justify-end gap-2">{footer}</div>}
    </form>
  );
}
