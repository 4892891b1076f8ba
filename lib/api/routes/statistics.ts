import { type Route, route } from "@/lib/api/route";
import { attention, getAttention } from "@/lib/history/attention";
import { endpointStatistics, getEndpointStatistics } from "@/lib/history/statistics/endpoints";
import { getStatistics, statistics, statisticsQuery } from "@/lib/history/statistics/overview";

export const statisticsRoutes: Route[] = [
  route({
    method: "GET",
    path: "/statistics",
    name: "getStatistics",
    summary: "Count your attempts, their delays and your groups' events over a range; pings are left out",
    query: statisticsQuery,
    reply: statistics,
    handle: ({ service, caller, query }) => getStatistics(service, caller, query),
  }),
  route({
    method: "GET",
    path: "/statistics/endpoints",
    name: "getEndpointStatistics",
    summary: "Count each of your endpoints' attempts by the hour",
    reply: endpointStatistics,
    handle: ({ service, caller }) => getEndpointStatistics(service, caller),
  }),
  route({
    method: "GET",
    path: "/attention",
    name: "getAttention",
    summary: "List your endpoints that need attention, and the first steps that you have taken",
    reply: attention,
    handle: ({ service, caller }) => getAttention(service, caller),
  }),
];
