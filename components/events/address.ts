import { createSerializer, parseAsString, useQueryStates } from "nuqs";

/** The filters go by the API's names and are passed on unchecked, so that it can say what is wrong with one. */
const PARAMS = { type: parseAsString, group_id: parseAsString, user_id: parseAsString, event: parseAsString };

export type EventsAddress = Record<keyof typeof PARAMS, string | null>;

const serialize = createSerializer(PARAMS);

export function eventsHref(address: Partial<EventsAddress>): string {
  return serialize("/events", address);
}

export function useEventsAddress(): ReturnType<typeof useQueryStates<typeof PARAMS>> {
  return useQueryStates(PARAMS, { history: "push" });
}
