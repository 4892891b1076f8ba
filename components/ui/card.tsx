import { clsx } from "clsx";
import type { ReactNode } from "react";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  footer?: ReactNode;
  /** Drops the padding, for a table or list that runs edge to edge. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, footer, flush, className, children }: CardProps): ReactNode {
  return (
    <section className={clsx("min-w-0 overflow-clip rounded-xl border bg-surface shadow-card", className)}>
      {title && (
        <div className="flex flex-wrap items-center justify-between gap-3 px-4 py-3.5 not-last:border-b sm:px-5">
          <div className={clsx("min-w-0 grow wrap-anywhere", description && "basis-48")}>
            <h2 className="font-semibold">{title}</h2>
            {description && <p className="mt-0.5 text-code text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children && <div className={clsx(!flush && "p-4 sm:p-5")}>{children}</div>}
      {footer && (
        <div className="flex flex-wrap items-center justify-end gap-2 border-t bg-sunken px-4 py-3 sm:px-5">
          {footer}
        </div>
      )}
    </section>
  );
}
