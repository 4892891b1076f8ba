import {
  type InfiniteData,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from "@tanstack/react-query";
import type { Page } from "@/lib/platform/paging";
import { type ReadParams, read } from "./read";

export function useRead<Reply>(
  path: string,
  params?: ReadParams,
  options?: Omit<UseQueryOptions<Reply>, "queryKey" | "queryFn">,
): UseQueryResult<Reply> {
  return useQuery({ queryKey: [path, params], queryFn: ({ signal }) => read<Reply>(path, params, signal), ...options });
}

/** A list, a page at a time. */
export function usePages<Item>(path: string, params?: ReadParams): UseInfiniteQueryResult<InfiniteData<Page<Item>>> {
  return useInfiniteQuery({
    queryKey: [path, params, "pages"],
    queryFn: ({ pageParam, signal }) => read<Page<Item>>(path, { ...params, cursor: pageParam }, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
  });
}

/** A whole list, for pickers and for naming things by their ids. */
export function useAll<Item>(path: string, params?: ReadParams): UseQueryResult<Item[]> {
  return useQuery({
    queryKey: [path, params, "all"],
    async queryFn({ signal }) {
      const items: Item[] = [];
      let cursor: string | null = "";
      while (cursor !== null) {
        const page: Page<Item> = await read(path, { ...params, cursor, limit: 1000 }, signal);
        items.push(...page.data);
        cursor = page.next_cursor;
      }
      return items;
    },
  });
}
