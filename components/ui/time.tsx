"use client";

import { clsx } from "clsx";
import { useLocale } from "next-intl";
import type { ReactNode } from "react";
import { formatLocal, formatRelative, formatUtc } from "./format-time";
import { useNow } from "./use-now";

interface TimeProps {
  value: Date | string | number;
  /** `full` also prints UTC, for detail views: a touch screen can't hover for it. */
  format?: "relative" | "absolute" | "full";
  className?: string;
}

export function Time({ value, format = "relative", className }: TimeProps): ReactNode {
  const locale = useLocale();
  const now = useNow();
  const date = new Date(value);
  if (Number.isNaN(date.getTime())) return String(value);

  const utc = formatUtc(date);
  // Only the browser knows the viewer's zone, so UTC stands in until the page is hydrated.
  if (now === null)
    return (
      <time dateTime={date.toISOString()} className={className}>
        {utc}
      </time>
    );

  const local = formatLocal(date, locale);
  return (
    <time
      dateTime={date.toISOString()}
      title={`${local}\n${utc}`}
      className={clsx("relative whitespace-nowrap tabular-nums", className)}
    >
      {format === "relative" ? formatRelative(date, now, locale) : local}
      {format === "full" && <span className="block text-xs text-muted">{utc}</span>}
    </time>
  );
}
