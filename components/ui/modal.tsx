"use client";

import { clsx } from "clsx";
import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import {
  type KeyboardEventHandler,
  type MouseEvent,
  type ReactNode,
  type SyntheticEvent,
  useId,
  useLayoutEffect,
  useRef,
} from "react";
import { Button } from "./button";
import { ToastRegion } from "./toast-region";

export interface ModalProps {
  open: boolean;
  onClose: () => void;
  title: ReactNode;
  description?: ReactNode;
  /** Controls beside the close button. */
  actions?: ReactNode;
  footer?: ReactNode;
  /** When false, Escape and the backdrop do nothing, and there is no close button. */
  dismissible?: boolean;
  onKeyDown?: KeyboardEventHandler<HTMLDialogElement>;
  children?: ReactNode;
}

/** What `Dialog` and `Drawer` share. The native element traps the focus and makes the page inert. */
export function Modal({ open, ...props }: ModalProps & { className: string }): ReactNode {
  return open && <OpenModal {...props} />;
}

function OpenModal({
  onClose,
  title,
  description,
  actions,
  footer,
  dismissible = true,
  onKeyDown,
  className,
  children,
}: Omit<ModalProps, "open"> & { className: string }): ReactNode {
  const t = useTranslations("common");
  const id = useId();
  const dialogRef = useRef<HTMLDialogElement>(null);
  const pressedBackdrop = useRef(false);

  // A layout effect closes it while it is still in the page, which hands the focus back to the opener.
  useLayoutEffect(() => {
    const dialog = dialogRef.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);

  function handleCancel(event: SyntheticEvent): void {
    if (event.target !== event.currentTarget) return;
    event.preventDefault();
    if (dismissible) onClose();
  }

  // Browsers force a dialog shut on a repeated Escape, but `open` alone decides here.
  function reopen(): void {
    if (dialogRef.current?.open === false) dialogRef.current.showModal();
  }

  // Selecting text can end in a click on the backdrop, so the press must have begun there too.
  function handleClick(event: MouseEvent): void {
    if (dismissible && pressedBackdrop.current && event.target === event.currentTarget) onClose();
  }

  return (
    <dialog
      ref={dialogRef}
      aria-labelledby={`${id}-title`}
      aria-describedby={description ? `${id}-description` : undefined}
      onCancel={handleCancel}
      onClose={reopen}
      onPointerDown={(event) => {
        pressedBackdrop.current = event.target === event.currentTarget;
      }}
      onClick={handleClick}
      onKeyDown={(event) => {
        // Keys pressed in a nested dialog are not meant for the one beneath it.
        event.stopPropagation();
        onKeyDown?.(event);
      }}
      className={clsx(
        "flex-col overflow-hidden bg-surface text-left text-sm font-normal whitespace-normal text-ink shadow-overlay backdrop:bg-scrim open:flex",
        className,
      )}
    >
      <div className="flex items-start gap-2 px-4 py-4 sm:px-6">
        <div className="min-w-0 flex-1 pt-1 wrap-anywhere">
          <h2 id={`${id}-title`} className="text-base font-semibold tracking-tight">
            {title}
          </h2>
          {description && (
            <div id={`${id}-description`} className="mt-1 text-muted">
              {description}
            </div>
          )}
        </div>
        {actions}
        {dismissible && (
          <Button variant="ghost" size="icon" aria-label={t("close")} onClick={onClose} className="-mr-2">
            <X aria-hidden />
          </Button>
        )}
      </div>
      {children && (
        <div className="relative min-h-0 grow overflow-y-auto overscroll-contain px-4 pt-1 pb-5 -outline-offset-2 sm:px-6">
          {children}
        </div>
      )}
      {footer && (
        <div className="flex flex-wrap justify-end gap-2 border-t bg-sunken px-4 py-3 max-sm:*:grow sm:px-6">
          {footer}
        </div>
      )}
      <ToastRegion />
    </dialog>
  );
}
