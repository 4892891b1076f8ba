"use client";

import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { CONTROL_STYLES } from "./control-styles";
import { useFieldControl } from "./field";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <input {...useFieldControl()} {...props} className={clsx(CONTROL_STYLES, "h-9 pointer-coarse:h-10", className)} />
  );
}
