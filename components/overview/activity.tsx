"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { QueryView } from "@/components/ui/query-view";
import { Skeleton } from "@/components/ui/skeleton";
import type { Statistics } from "@/lib/history/statistics/overview";
import { ChartCard } from "./chart-card";
import { Ranking } from "./ranking";
import { type Figures, useFigures } from "./use-figures";

type Range = Statistics["range"];
const RANGES = ["1h", "24h", "7d", "30d"] as const satisfies Range[];

function RangeSwitch({ value, onChange }: { value: Range; onChange: (range: Range) => void }): ReactNode {
  const t = useTranslations("overview.ranges");
  return (
    <fieldset className="flex rounded-lg border bg-sunken p-0.5 max-sm:w-full">
      <legend className="sr-only">{t("label")}</legend>
      {RANGES.map((range) => (
        <label
          key={range}
          className="relative flex-1 rounded-md px-3 py-1.5 text-center font-medium whitespace-nowrap text-muted outline-accent hover:text-ink has-checked:bg-surface has-checked:text-ink has-checked:shadow-card has-checked:ring has-checked:ring-line-strong has-focus-visible:outline-2 max-sm:px-1"
        >
          <input
            type="radio"
            name="range"
            checked={range === value}
            onChange={() => onChange(range)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {t(range)}
        </label>
      ))}
    </fieldset>
  );
}

function Totals({ statistics: { attempts, delay }, figures }: { statistics: Statistics; figures: Figures }): ReactNode {
  const t = useTranslations("overview.totals");
  const totals = [
    [t("delivered"), figures.count(attempts.succeeded), t("failed", { count: attempts.failed })],
    [t("rate"), figures.share(attempts.success_rate), t("rateHint", { count: attempts.succeeded + attempts.failed })],
    [t("median"), figures.delay(delay.median_ms), t("medianHint")],
    [t("p95"), figures.delay(delay.p95_ms), t("p95Hint")],
  ];
  return (
    <dl className="grid grid-cols-2 gap-px overflow-clip rounded-xl border bg-line shadow-card lg:grid-cols-4">
      {totals.map(([name, value, hint]) => (
        <div key={name} className="bg-surface p-4 sm:px-5">
          <dt className="text-muted">{name}</dt>
          <dd className="mt-1 text-2xl font-semibold tracking-tight tabular-nums">{value}</dd>
          <dd className="mt-0.5 text-xs text-muted">{hint}</dd>
        </div>
      ))}
    </dl>
  );
}

function Charts({ statistics, figures }: { statistics: Statistics; figures: Figures }): ReactNode {
  const t = useTranslations("overview.charts");
  const shared = { buckets: statistics.series, figures };
  const count = (value: number | null): string => figures.count(value ?? 0);
  return (
    <>
      <ChartCard
        {...shared}
        kind="counts"
        title={t("attempts.title")}
        description={t("attempts.description")}
        empty={t("attempts.empty")}
        series={[
          { key: "succeeded", name: t("attempts.succeeded"), colour: "var(--color-chart-1)", format: count },
          { key: "failed", name: t("attempts.failed"), colour: "var(--color-chart-5)", format: count },
        ]}
      />
      <ChartCard
        {...shared}
        kind="delays"
        title={t("delay.title")}
        description={t("delay.description")}
        empty={t("delay.empty")}
        series={[
          { key: "median_ms", name: t("delay.median"), colour: "var(--color-chart-2)", format: figures.delay },
          { key: "p95_ms", name: t("delay.p95"), colour: "var(--color-chart-3)", format: figures.delay },
        ]}
      />
    </>
  );
}

function Report({ statistics }: { statistics: Statistics }): ReactNode {
  const t = useTranslations("overview.events");
  const types = useTranslations("eventTypes");
  const figures = useFigures(statistics.bucket_seconds);
  const { total, by_type: byType, by_group: byGroup, active_groups: active } = statistics.events;
  return (
    <div className="space-y-6">
      <Totals statistics={statistics} figures={figures} />
      <div className="grid gap-6 lg:grid-cols-2">
        <Charts statistics={statistics} figures={figures} />
        <Ranking
          title={t("byType")}
          description={t("total", { count: total })}
          figures={figures}
          rows={byType.map(({ type, count }) => ({ name: types(`${type}.name`), count, href: `/events?type=${type}` }))}
        />
        <Ranking
          title={t("byGroup")}
          description={t(active > byGroup.length ? "busiest" : "groups", { shown: byGroup.length, count: active })}
          figures={figures}
          rows={byGroup.map(({ group_id: id, title, count }) => ({
            name: title ?? String(id),
            count,
            href: `/events?group_id=${id}`,
          }))}
        />
      </div>
    </div>
  );
}

export function Activity(): ReactNode {
  const t = useTranslations("overview");
  const [range, setRange] = useQueryState("range", parseAsStringLiteral(RANGES).withDefault("24h"));
  const query = useRead<Statistics>(
    "/statistics",
    { range },
    { refetchInterval: 5000, placeholderData: keepPreviousData },
  );
  const loading = (
    <div className="space-y-6">
      <Skeleton className="h-28" />
      <Skeleton className="h-80" />
    </div>
  );
  return (
    <div>
      <div className="mb-4 flex flex-wrap items-center justify-between gap-3">
        <h2 className="text-base font-semibold tracking-tight">{t("activity")}</h2>
        <RangeSwitch value={range} onChange={setRange} />
      </div>
      <div aria-busy={query.isPlaceholderData} className={clsx(query.isPlaceholderData && "opacity-60")}>
        <QueryView query={query} loading={loading}>
          {(statistics) => <Report statistics={statistics} />}
        </QueryView>
      </div>
    </div>
  );
}
