import {
  type InfiniteData,
  type UseInfiniteQueryResult,
  useInfiniteQuery,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { read } from "@/components/data/read";
import type { DeliverySummary } from "@/lib/history/deliveries";
import type { Page } from "@/lib/platform/paging";
import type { Filters } from "./use-filters";

export const LIVE_MS = 2000;
/** A search costs more to repeat. */
const LIVE_SEARCH_MS = 10_000;
const MOST_REFRESHED = 100;

type LogPage = Page<DeliverySummary>;

export interface LiveLog {
  query: UseInfiniteQueryResult<InfiniteData<LogPage>>;
  rows: DeliverySummary[];
  /** Deliveries that match now and are not in `rows`. */
  news: { count: number; isMore: boolean };
  isStale: boolean;
  showNews(): void;
}

export function rowElement(id: string): HTMLElement | null {
  return document.getElementById(`row-${id}`);
}

function isOnScreen({ id }: DeliverySummary): boolean {
  const box = rowElement(id)?.getBoundingClientRect();
  return box !== undefined && box.bottom > 0 && box.top < window.innerHeight;
}

/** Rows change in place, and never come or go until the reader asks, even when they stop matching the filters. */
export function useLiveLog(filters: Filters): LiveLog {
  const client = useQueryClient();
  const queryKey = ["log", filters];
  const readPage = (params: object, signal: AbortSignal): Promise<LogPage> =>
    read("/deliveries", { ...params }, signal);
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam, signal }) => readPage({ ...filters, cursor: pageParam }, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    // Not even an action reads it again.
    staleTime: "static",
    gcTime: 0,
  });
  const rows = query.data?.pages.flatMap(({ data }) => data) ?? [];

  function startFrom(page: LogPage): void {
    client.setQueryData(queryKey, { pages: [page], pageParams: [""] });
  }

  const newest = useQuery({
    queryKey: ["log", filters, "newest"],
    enabled: query.isSuccess,
    initialData: () => query.data?.pages[0],
    refetchInterval: filters.q ? LIVE_SEARCH_MS : LIVE_MS,
    staleTime: LIVE_MS,
    gcTime: 0,
    async queryFn({ signal }) {
      const page = await readPage(filters, signal);
      // With no rows, there is nothing that could move.
      if (rows.length === 0) startFrom(page);
      return page;
    },
  });

  const visible = useQuery({
    queryKey: ["log", filters, "visible"],
    enabled: rows.length > 0,
    refetchInterval: LIVE_MS,
    gcTime: 0,
    async queryFn({ signal }) {
      const ids = rows
        .filter(isOnScreen)
        .slice(0, MOST_REFRESHED)
        .map(({ id }) => id);
      if (ids.length === 0) return null;
      const { data } = await readPage({ ids: ids.join(), limit: MOST_REFRESHED }, signal);
      const fresh = new Map(data.map((row) => [row.id, row]));
      client.setQueryData<InfiniteData<LogPage>>(
        queryKey,
        (log) =>
          log && {
            ...log,
            pages: log.pages.map((page) => ({ ...page, data: page.data.map((row) => fresh.get(row.id) ?? row) })),
          },
      );
      return null;
    },
  });

  // Only those above the last row that is known count: the rest are simply the next page.
  const known = new Set(rows.map(({ id }) => id));
  const top = newest.data?.data ?? [];
  const lastKnown = top.findLastIndex(({ id }) => known.has(id));
  const count = (query.hasNextPage && lastKnown >= 0 ? top.slice(0, lastKnown) : top).filter(
    ({ id }) => !known.has(id),
  ).length;

  return {
    query,
    rows,
    news: { count, isMore: lastKnown < 0 && Boolean(newest.data?.next_cursor) },
    isStale: newest.isError || visible.isError,
    showNews: () => newest.data && startFrom(newest.data),
  };
}
