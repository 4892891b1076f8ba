"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Alert } from "./alert";
import { Button } from "./button";
import { Dialog } from "./dialog";
import type { ModalProps } from "./modal";

interface ConfirmDialogProps extends Pick<ModalProps, "open" | "onClose" | "title" | "description" | "children"> {
  confirmLabel: string;
  onConfirm: () => void;
  destructive?: boolean;
  pending?: boolean;
  disabledReason?: string;
  error?: string;
}

export function ConfirmDialog({
  confirmLabel,
  onConfirm,
  destructive,
  pending,
  disabledReason,
  error,
  children,
  ...props
}: ConfirmDialogProps): ReactNode {
  const t = useTranslations("common");
  const footer = (
    <>
      <Button data-autofocus disabled={pending} onClick={props.onClose}>
        {t("cancel")}
      </Button>
      <Button
        variant={destructive ? "danger" : "primary"}
        pending={pending}
        disabledReason={disabledReason}
        onClick={onConfirm}
      >
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog {...props} dismissible={!pending} footer={footer}>
      {(children || error) && (
        <div className="space-y-4">
          {children}
          {error && <Alert tone="danger">{error}</Alert>}
        </div>
      )}
    </Dialog>
  );
}
