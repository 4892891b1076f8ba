"use client";

import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { QueryView } from "@/components/ui/query-view";
import type { Page } from "@/lib/platform/paging";
import { describeRefusal } from "./problem-error";

interface PagedViewProps<Item> {
  query: UseInfiniteQueryResult<InfiniteData<Page<Item>>>;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** The result of `usePages`, with its states and a button for the next page. */
export function PagedView<Item>({ query, empty, children }: PagedViewProps<Item>): ReactNode {
  const t = useTranslations("common");
  return (
    <QueryView
      query={query}
      describeError={describeRefusal}
      empty={empty}
      isEmpty={({ pages }) => !pages[0]?.data.length}
    >
      {({ pages }) => (
        <>
          {children(pages.flatMap(({ data }) => data))}
          {query.hasNextPage && (
            <div className="border-t p-3 text-center">
              <Button size="sm" pending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                {t("loadMore")}
              </Button>
            </div>
          )}
        </>
      )}
    </QueryView>
  );
}
