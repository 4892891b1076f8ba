import { clsx } from "clsx";
import { Inbox, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TONE_FILL, TONE_TEXT, type Tone } from "./tone";

interface EmptyStateProps {
  icon?: LucideIcon;
  tone?: Tone;
  title: ReactNode;
  description?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({
  icon: Icon = Inbox,
  tone = "neutral",
  title,
  description,
  action,
}: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-4 py-12 text-center">
      <span className={clsx("mb-4 rounded-xl border p-2.5", TONE_FILL[tone], TONE_TEXT[tone])}>
        <Icon aria-hidden className="size-5" />
      </span>
      <p className="font-semibold">{title}</p>
      {description && <p className="mt-1 max-w-sm text-balance text-muted wrap-anywhere">{description}</p>}
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
