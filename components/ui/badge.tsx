import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { TONE_FILL, TONE_TEXT, type Tone } from "./tone";

interface BadgeProps extends ComponentProps<"span"> {
  tone?: Tone;
  dot?: boolean;
}

export function Badge({ tone = "neutral", dot, className, children, ...props }: BadgeProps): ReactNode {
  return (
    <span
      {...props}
      className={clsx(
        "inline-flex items-center gap-1.5 rounded-md border px-1.5 py-px text-xs/4.5 font-medium whitespace-nowrap [&_svg]:size-3",
        TONE_FILL[tone],
        TONE_TEXT[tone],
        className,
      )}
    >
      {dot && <span className="size-1.5 rounded-full bg-current" />}
      {children}
    </span>
  );
}
