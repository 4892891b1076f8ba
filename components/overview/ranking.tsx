import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import type { Figures } from "./use-figures";

interface RankingProps {
  title: string;
  description: string;
  rows: { name: string; count: number; href: string }[];
  figures: Figures;
}

/** Event counts as bars, the largest first. Each leads to its events. */
export function Ranking({ title, description, rows, figures }: RankingProps): ReactNode {
  const t = useTranslations("overview.events");
  const ranked = rows.filter(({ count }) => count > 0).toSorted((a, b) => b.count - a.count);
  const largest = ranked[0]?.count;
  return (
    <Card title={title} description={description} flush>
      {largest === undefined ? (
        <EmptyState title={t("empty")} />
      ) : (
        <ul className="p-2 sm:px-3">
          {ranked.map(({ name, count, href }) => (
            <li key={href}>
              <Link href={href} prefetch={false} className="block rounded-lg px-2 py-2 hover:bg-sunken">
                <span className="flex justify-between gap-4">
                  <span className="truncate">{name}</span>
                  <span className="font-medium tabular-nums">{figures.count(count)}</span>
                </span>
                <span
                  className="mt-1.5 block h-1.5 min-w-1.5 rounded-full bg-chart-1"
                  style={{ width: `${(100 * count) / largest}%` }}
                />
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
