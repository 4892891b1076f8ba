import { type Route, route } from "@/lib/api/route";
import { bulkResult, getJob, jobView } from "@/lib/history/bulk";
import { deliveryView, getDelivery, listDeliveries, logQuery } from "@/lib/history/deliveries";
import { exportDeliveries, exportQuery } from "@/lib/history/export";
import { missedOptions, sendMissed } from "@/lib/history/missed";
import {
  endpointReplayOptions,
  replayDelivery,
  replayEndpoint,
  replayed,
  replayMatching,
  replayOptions,
} from "@/lib/history/replay";
import { deliverySummary } from "@/lib/history/summaries";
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
    path: "/deliveries/export",
    name: "exportDeliveries",
    summary: "Download the deliveries that match, as CSV or JSON Lines",
    query: exportQuery,
    downloads: ["text/csv", "application/x-ndjson"],
    handle: ({ service, caller, query }) => exportDeliveries(service, caller, query),
  }),
  route({
    method: "POST",
    path: "/deliveries/replay",
    name: "replayDeliveries",
    summary: "Replay chosen deliveries, or all that match, at any of your endpoints",
    body: replayOptions,
    reply: bulkResult,
    handle: ({ service, caller, body }) => replayMatching(service, caller, body.value),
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
    body: endpointReplayOptions,
    reply: bulkResult.pick({ count: true }),
    handle: ({ service, caller, params, body }) => replayEndpoint(service, caller, params.id, body.value),
  }),
  route({
    method: "POST",
    path: "/endpoints/{id}/send-missed",
    name: "sendMissedEvents",
    summary: "Send past events that the endpoint would get now, and never got",
    body: missedOptions,
    reply: bulkResult,
    handle: ({ service, caller, params, body }) => sendMissed(service, caller, params.id, body.value),
  }),
  route({
    method: "GET",
    path: "/jobs/{id}",
    name: "getJob",
    summary: "Follow a bulk replay, or the sending of missed events",
    reply: jobView,
    handle: ({ service, caller, params }) => getJob(service, caller, params.id),
  }),
];
