import { ChartColumn, Table2 } from "lucide-react";
import dynamic from "next/dynamic";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { Table, TableBody, TableCell, TableColumns, TableRow } from "@/components/ui/table";
import type { ChartProps } from "./chart";

const Chart = dynamic(async () => (await import("./chart")).Chart, {
  ssr: false,
  loading: () => <Skeleton className="h-full" />,
});

function ChartTable({ title, buckets, series, figures }: ChartProps): ReactNode {
  const t = useTranslations("overview.charts");
  return (
    <Table label={title} stacked={false}>
      <TableColumns names={[t("period"), ...series.map(({ name }) => name)]} />
      <TableBody>
        {buckets.toReversed().map((bucket) => (
          <TableRow key={bucket.starts_at}>
            <TableCell className="text-muted">{figures.span(bucket.starts_at)}</TableCell>
            {series.map(({ key, format }) => (
              <TableCell key={key} className="whitespace-nowrap tabular-nums">
                {format(bucket[key])}
              </TableCell>
            ))}
          </TableRow>
        ))}
      </TableBody>
    </Table>
  );
}

/** A chart, or the same figures as a table. */
export function ChartCard({
  description,
  empty,
  ...chart
}: ChartProps & { description: string; empty: string }): ReactNode {
  const t = useTranslations("overview.charts");
  const [asTable, setAsTable] = useState(false);
  const filled = chart.buckets.filter((bucket) => chart.series.some(({ key }) => bucket[key]));
  const Icon = asTable ? ChartColumn : Table2;
  const label = t(asTable ? "asChart" : "asTable", { title: chart.title });
  const toggle = filled.length > 0 && (
    <Button size="icon" variant="ghost" aria-label={label} title={label} onClick={() => setAsTable(!asTable)}>
      <Icon aria-hidden />
    </Button>
  );
  return (
    <Card title={chart.title} description={description} actions={toggle} flush>
      {filled.length === 0 && <EmptyState icon={ChartColumn} title={empty} />}
      {filled.length > 0 && asTable && <ChartTable {...chart} buckets={filled} />}
      {filled.length > 0 && !asTable && (
        <div className="p-4 sm:px-5">
          <div className="h-52">
            <Chart {...chart} />
          </div>
          <ul className="mt-1 flex flex-wrap justify-center gap-x-5 text-code text-muted">
            {chart.series.map(({ key, name, colour }) => (
              <li key={key} className="flex items-center gap-1.5">
                <span className="size-2 rounded-full" style={{ background: colour }} />
                {name}
              </li>
            ))}
          </ul>
        </div>
      )}
    </Card>
  );
}
