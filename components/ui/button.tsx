"use client";

import { LoaderCircle } from "lucide-react";
import { type ComponentProps, type MouseEvent, type ReactNode, useId } from "react";
import { useFormStatus } from "react-dom";
import { type ButtonLook, buttonStyles } from "./button-styles";
import { toast } from "./toast-store";

export interface ButtonProps extends ComponentProps<"button">, ButtonLook {
  /** A submit button follows its form's action unless this is given. */
  pending?: boolean;
  /** Disables the button, and says why on hover, on a press and to screen readers. */
  disabledReason?: string;
}

export function Button({
  variant,
  size,
  className,
  type = "button",
  pending,
  disabledReason,
  disabled,
  onClick,
  children,
  ...props
}: ButtonProps): ReactNode {
  const form = useFormStatus();
  const reasonId = useId();
  const busy = pending ?? (type === "submit" && form.pending);
  // Unlike `disabled`, `aria-disabled` keeps the focus and lets a keyboard reach the reason.
  const blocked = busy || Boolean(disabledReason);

  function handleClick(event: MouseEvent<HTMLButtonElement>): void {
    if (blocked) event.preventDefault();
    else onClick?.(event);
    if (disabledReason) toast.info(disabledReason);
  }

  return (
    <button
      {...props}
      {...(disabledReason && { title: disabledReason, "aria-describedby": reasonId })}
      type={type}
      disabled={disabled && !blocked}
      aria-disabled={blocked || undefined}
      aria-busy={busy || undefined}
      onClick={handleClick}
      className={buttonStyles({ variant, size, className })}
    >
      {busy && <LoaderCircle aria-hidden className="motion-safe:animate-spin [&~svg]:hidden" />}
      {children}
      {disabledReason && (
        <span id={reasonId} hidden>
          {disabledReason}
        </span>
      )}
    </button>
  );
}
