import { clsx } from "clsx";
import type { ReactNode } from "react";
import { TONE_FILL, type Tone } from "./tone";
import { ToneIcon } from "./tone-icon";

interface AlertProps {
  tone?: Tone;
  title?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Alert({ tone = "info", title, actions, className, children }: AlertProps): ReactNode {
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx("flex gap-2.5 rounded-lg border px-3.5 py-3", TONE_FILL[tone], className)}
    >
      <ToneIcon tone={tone} />
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-4 gap-y-2.5">
        <div className="min-w-0 flex-1 basis-56 space-y-0.5 self-start wrap-anywhere">
          {title && <p className="font-semibold">{title}</p>}
          {children && <div>{children}</div>}
        </div>
        {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
      </div>
    </div>
  );
}
