import Link from "next/link";
import type { ReactNode } from "react";

export function Brand(): ReactNode {
  return (
    <Link href="/" translate="no" className="flex items-center gap-2.5 rounded-lg text-[0.9375rem] tracking-tight">
      <svg aria-hidden="true" viewBox="0 0 32 32" className="size-7 shrink-0">
        <rect width="32" height="32" rx="9" className="fill-accent-solid" />
        <path
          d="M13 7v12.5a5.5 5.5 0 0 0 11 0M8 12.5h10"
          fill="none"
          strokeWidth="3"
          strokeLinecap="round"
          className="stroke-on-solid"
        />
        <circle cx="24" cy="12.5" r="2.25" fill="#8ff0d0" />
      </svg>
      <span>
        <span className="font-semibold">Telm</span> <span className="text-muted">Webhooks</span>
      </span>
    </Link>
  );
}
