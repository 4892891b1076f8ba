"use client";

import { clsx } from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { CONTROL_STYLES } from "./control-styles";
import { useFieldControl } from "./field";

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <span className={clsx("relative block min-w-0", className)}>
      <select
        {...useFieldControl()}
        {...props}
        className={clsx(CONTROL_STYLES, "h-9 appearance-none truncate pr-8 pointer-coarse:h-10")}
      />
      <ChevronDown
        aria-hidden
        className="pointer-events-none absolute top-1/2 right-2.5 size-4 -translate-y-1/2 text-muted"
      />
    </span>
  );
}
