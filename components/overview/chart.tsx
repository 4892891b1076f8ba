// Recharts is large, so nothing but `ChartCard` may import this, and it does so on demand.
import type { ReactNode } from "react";
import { Bar, CartesianGrid, ComposedChart, Line, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import { formatUtc } from "@/components/ui/format-time";
import type { Statistics } from "@/lib/history/statistics/overview";
import type { Figures } from "./use-figures";

type Bucket = Statistics["series"][number];

export interface ChartProps {
  title: string;
  /** Counts are stacked bars. Delays are lines on a logarithmic scale, since one retry is thousands of times the rest. */
  kind: "counts" | "delays";
  buckets: Bucket[];
  series: {
    key: Exclude<keyof Bucket, "starts_at">;
    name: string;
    colour: string;
    format(value: number | null): string;
  }[];
  figures: Figures;
}

const AXIS = { axisLine: false, tickLine: false, tick: { fill: "var(--color-muted)", fontSize: 12 } };
const DELAY_TICKS = [1, 10, 100, 1000, 10_000, 60_000, 600_000, 3_600_000, 36_000_000, 864_000_000];

function delayTicks(buckets: Bucket[]): number[] {
  const delays = buckets.flatMap(({ median_ms: median, p95_ms: p95 }) => (median && p95 ? [median, p95] : []));
  const first = DELAY_TICKS.findLastIndex((tick) => tick <= Math.min(...delays));
  const last = DELAY_TICKS.findIndex((tick) => tick > Math.max(...delays));
  return DELAY_TICKS.slice(Math.min(first, DELAY_TICKS.length - 2), last === -1 ? undefined : last + 1);
}

function Reading({ bucket, series, figures }: { bucket?: Bucket } & Pick<ChartProps, "series" | "figures">): ReactNode {
  return (
    bucket && (
      <div role="status" className="rounded-lg border bg-surface px-3 py-2 text-code shadow-overlay">
        <p className="font-medium">{figures.span(bucket.starts_at)}</p>
        <p className="mb-1 text-xs text-muted">{formatUtc(new Date(bucket.starts_at))}</p>
        {series.map(({ key, name, colour, format }) => (
          <p key={key} className="flex items-center gap-2">
            <span className="size-2 rounded-full" style={{ background: colour }} />
            <span className="mr-auto pr-3 text-muted">{name}</span>
            <span className="tabular-nums">{format(bucket[key])}</span>
          </p>
        ))}
      </div>
    )
  );
}

export function Chart({ title, kind, buckets, series, figures }: ChartProps): ReactNode {
  const ticks = delayTicks(buckets);
  return (
    <ResponsiveContainer>
      <ComposedChart data={buckets} aria-label={title} margin={{ top: 8, right: 8 }} barCategoryGap="15%">
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis {...AXIS} dataKey="starts_at" tickFormatter={figures.tick} minTickGap={48} tickMargin={8} />
        {kind === "counts" ? (
          <YAxis {...AXIS} width="auto" allowDecimals={false} tickFormatter={figures.shortCount} />
        ) : (
          <YAxis
            {...AXIS}
            width="auto"
            scale="log"
            ticks={ticks}
            domain={[ticks[0] ?? 1, ticks.at(-1) ?? 1]}
            tickFormatter={figures.delay}
          />
        )}
        <Tooltip
          isAnimationActive={false}
          filterNull={false}
          cursor={{ stroke: "var(--color-line-strong)" }}
          content={({ payload }) => <Reading bucket={payload?.[0]?.payload} series={series} figures={figures} />}
        />
        {series.map(({ key, colour }) =>
          kind === "counts" ? (
            <Bar key={key} dataKey={key} stackId="all" fill={colour} isAnimationActive={false} />
          ) : (
            <Line
              key={key}
              dataKey={key}
              stroke={colour}
              strokeWidth={2}
              dot={{ r: 1.5, fill: colour }}
              isAnimationActive={false}
            />
          ),
        )}
      </ComposedChart>
    </ResponsiveContainer>
  );
}
