import { type Route, route } from "@/lib/api/route";
import { deliverySummary, deliveryView, getDelivery, listDeliveries, logQuery } from "@/lib/history/deliveries";
import { replayDelivery, replayEndpoint, replayed, replayedMany, replayOptions } from "@/lib/history/replay";
import { pageOf } from "@/lib/platform/paging";

export const deliveryRoutes: Route[] = [
  route({
    method: "GET",
    path: "/deliveries",
    name: "listDeliveries",
    summary: "Search the delivery log, newest first",
    query: logQuery,
    reply: pageOf(deliverySummary),
    handle: ({ service, caller, query }) => listDeliveries(service, caller, query),
  }),
  route({
    method: "GET",
    path: "/deliveries/{id}",
    name: "getDelivery",
    summary: "Get a delivery with its body and attempts",
    reply: deliveryView,
    handle: ({ service, caller, params }) => getDelivery(service, caller, params.id),
  }),
  route({
    method: "POST",
    path: "/deliveries/{id}/replay",
    name: "replayDelivery",
    summary: "Send a delivery again",
    reply: replayed,
    status: 202,
    handle: ({ service, caller, params }) => replayDelivery(service, caller, params.id),
  }),
  route({
    method: "POST",
    path: "/endpoints/{id}/replay",
    name: "replayEndpoint",
    summary: "Replay the deliveries that match; `status` is `failed` unless told",
    body: replayOptions,
    reply: replayedMany,
    handle: ({ service, caller, params, body }) => replayEndpoint(service, caller, params.id, body.value),
  }),
];
