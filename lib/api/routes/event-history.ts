import { jsonText, type Route, route } from "@/lib/api/route";
import { eventDetail, eventSummary, eventsQuery, getEvent, listEvents } from "@/lib/history/events/browse";
import { pageOf } from "@/lib/platform/paging";

export const eventHistoryRoutes: Route[] = [
  route({
    method: "GET",
    path: "/events",
    name: "listEvents",
    summary: "Browse your groups' events with their deliveries, newest first; `user_id` follows a member",
    query: eventsQuery,
    reply: pageOf(eventSummary),
    handle: async ({ service, caller, query }) => jsonText(await listEvents(service, caller, query)),
  }),
  route({
    method: "GET",
    path: "/events/{id}",
    name: "getEvent",
    summary: "Get an event, and why each of your endpoints did or did not get it",
    reply: eventDetail,
    handle: async ({ service, caller, params }) => jsonText(await getEvent(service, caller, params.id)),
  }),
];
