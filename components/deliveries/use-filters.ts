import { parseAsString, useQueryStates } from "nuqs";

const PARSERS = {
  q: parseAsString,
  status: parseAsString,
  endpoint_id: parseAsString,
  type: parseAsString,
  group_id: parseAsString,
  user_id: parseAsString,
  event_id: parseAsString,
  since: parseAsString,
  until: parseAsString,
};

export type FilterName = keyof typeof PARSERS;
/** Only those that are set. */
export type Filters = Partial<Record<FilterName, string>>;
/** Null clears them all. */
export type SetFilters = (changes: Partial<Record<FilterName, string | null>> | null) => void;

/** The API's filters, kept in the page's address under the same names. */
export function useFilters(): [Filters, SetFilters] {
  const [values, setValues] = useQueryStates(PARSERS);
  return [Object.fromEntries(Object.entries(values).filter(([, value]) => value?.trim())), setValues];
}
