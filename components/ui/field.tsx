"use client";

import { clsx } from "clsx";
import { CircleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";

type ControlWiring = Pick<ComponentProps<"input">, "id" | "aria-describedby" | "aria-invalid">;

const FieldContext = createContext<ControlWiring>({});

/** The attributes that tie a control to the enclosing field's label, hint and error. */
export function useFieldControl(): ControlWiring {
  return use(FieldContext);
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  optional?: boolean;
  hideLabel?: boolean;
  className?: string;
  children: ReactNode;
}

export function Field({ label, hint, error, optional, hideLabel, className, children }: FieldProps): ReactNode {
  const t = useTranslations("common");
  const id = useId();
  const describedBy = clsx(error && `${id}-error`, hint && `${id}-hint`) || undefined;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1.5", className)}>
      <div className={hideLabel ? "sr-only" : "flex items-baseline justify-between gap-3"}>
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-muted">{t("optional")}</span>}
      </div>
      <FieldContext value={{ id, "aria-describedby": describedBy, "aria-invalid": error ? true : undefined }}>
        {children}
      </FieldContext>
      {error && <FieldError id={`${id}-error`}>{error}</FieldError>}
      {hint && (
        <p id={`${id}-hint`} className="text-code text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

/** A field made of several controls, such as checkboxes or radios. */
export function Fieldset({
  label,
  hint,
  error,
  className,
  children,
}: Omit<FieldProps, "optional" | "hideLabel">): ReactNode {
  const id = useId();
  return (
    <fieldset
      aria-describedby={clsx(error && `${id}-error`, hint && `${id}-hint`) || undefined}
      className={clsx("min-w-0", className)}
    >
      <legend className="font-medium">{label}</legend>
      {hint && (
        <p id={`${id}-hint`} className="mt-0.5 text-code text-muted">
          {hint}
        </p>
      )}
      <div className="mt-2.5 flex flex-col gap-2.5">
        {children}
        {error && <FieldError id={`${id}-error`}>{error}</FieldError>}
      </div>
    </fieldset>
  );
}

function FieldError({ id, children }: { id: string; children: string }): ReactNode {
  return (
    <p id={id} role="alert" className="flex gap-1.5 text-code text-danger wrap-anywhere">
      <CircleAlert aria-hidden className="mt-0.75 size-3.5 shrink-0" />
      {children}
    </p>
  );
}
