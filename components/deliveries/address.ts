import type { Filters } from "./use-filters";

/** The log's address, with a delivery open or without. */
export function logAddress(filters: Filters, id?: string): string {
  const query = new URLSearchParams(filters).toString();
  return `/deliveries${id ? `/${id}` : ""}${query && `?${query}`}`;
}
