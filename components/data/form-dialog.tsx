"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Form } from "./form";

interface FormDialogProps {
  title: string;
  description?: ReactNode;
  submitLabel: string;
  /** The result of `useAction`. */
  action: { error: Error | null; isPending: boolean };
  fields?: string[];
  destructive?: boolean;
  disabledReason?: string;
  wide?: boolean;
  /** For a dialog that stays open after its action, when there is nothing left to cancel. */
  isDone?: boolean;
  onSubmit: (values: Record<string, string>) => void;
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is mounted, so each opening starts with no old error. */
export function FormDialog({
  submitLabel,
  action,
  fields,
  destructive,
  disabledReason,
  isDone,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps): ReactNode {
  const t = useTranslations("common");
  const id = useId();
  const footer = (
    <>
      <Button disabled={action.isPending} onClick={dialog.onClose}>
        {t(isDone ? "close" : "cancel")}
      </Button>
      <Button
        type="submit"
        form={id}
        variant={destructive ? "danger" : "primary"}
        pending={action.isPending}
        disabledReason={disabledReason}
      >
        {submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} open dismissible={!action.isPending} footer={footer}>
      <Form id={id} error={action.error} fields={fields} onSubmit={onSubmit}>
        {children}
      </Form>
    </Dialog>
  );
}
