import { clsx } from "clsx";
import type { ReactNode } from "react";

const HEIGHT = 24;
const SLOT_WIDTH = 4;
const MIN_BAR_HEIGHT = 2;

interface SparklineProps {
  label: string;
  values: readonly number[];
  /** The part of each value to draw in the danger colour. */
  flagged?: readonly number[];
  className?: string;
}

function barsPath(values: readonly number[], peak: number): string {
  return values
    .map((value, index) =>
      value > 0
        ? `M${index * SLOT_WIDTH} ${HEIGHT}v-${Math.max(MIN_BAR_HEIGHT, (value / peak) * HEIGHT).toFixed(1)}h${SLOT_WIDTH - 1}V${HEIGHT}z`
        : "",
    )
    .join("");
}

export function Sparkline({ label, values, flagged = [], className = "h-6 w-24" }: SparklineProps): ReactNode {
  const peak = Math.max(1, ...values, ...flagged);
  const width = Math.max(1, values.length) * SLOT_WIDTH;
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${width} ${HEIGHT}`}
      preserveAspectRatio="none"
      className={clsx("shrink-0", className)}
    >
      <path d={`M0 ${HEIGHT - 0.5}H${width}`} strokeDasharray={`${SLOT_WIDTH - 1} 1`} className="stroke-line-strong" />
      <path d={barsPath(values, peak)} className="fill-chart-1" />
      <path d={barsPath(flagged, peak)} className="fill-chart-5" />
    </svg>
  );
}
