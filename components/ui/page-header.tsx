import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

interface PageHeaderProps {
  title: ReactNode;
  description?: ReactNode;
  badge?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
}

export function PageHeader({ title, description, badge, actions, back }: PageHeaderProps): ReactNode {
  return (
    <header className="mb-6">
      {back && (
        <Link
          href={back.href}
          className="mb-1.5 -ml-1 inline-flex h-6 items-center gap-0.5 rounded-sm pr-1 text-muted hover:text-ink"
        >
          <ChevronLeft aria-hidden className="size-4" />
          {back.label}
        </Link>
      )}
      <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-2">
        <div className="flex min-h-9 min-w-0 flex-wrap items-center gap-x-3 gap-y-1 wrap-anywhere sm:flex-1">
          <h1 className="text-xl font-semibold tracking-tight sm:text-2xl">{title}</h1>
          {badge}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {description && <div className="mt-1.5 max-w-2xl text-muted wrap-anywhere">{description}</div>}
    </header>
  );
}
