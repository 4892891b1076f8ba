import { clsx } from "clsx";
import type { ReactNode } from "react";
import { TONE_TEXT, type Tone } from "./tone";

interface ProgressBarProps {
  label: string;
  value: number;
  max: number;
  tone?: Tone;
  className?: string;
}

export function ProgressBar({ label, value, max, tone = "info", className }: ProgressBarProps): ReactNode {
  return (
    <progress
      aria-label={label}
      value={value}
      max={max}
      className={clsx(
        "block h-1.5 w-full appearance-none overflow-hidden rounded-full bg-line",
        "[&::-moz-progress-bar]:bg-current [&::-webkit-progress-bar]:bg-transparent [&::-webkit-progress-value]:rounded-full [&::-webkit-progress-value]:bg-current",
        TONE_TEXT[tone],
        className,
      )}
    />
  );
}
