"use client";

import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { CONTROL_STYLES } from "./control-styles";
import { useFieldControl } from "./field";

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={3} {...useFieldControl()} {...props} className={clsx(CONTROL_STYLES, "py-2", className)} />;
}
