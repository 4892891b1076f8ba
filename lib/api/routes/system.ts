import { type Route, route } from "@/lib/api/route";
import { describeSystem, systemView } from "@/lib/api/system";
import { fleetEndpoint, fleetQuery, listFleet } from "@/lib/endpoints/fleet";
import { pageOf } from "@/lib/platform/paging";

export const systemRoutes: Route[] = [
  route({
    method: "GET",
    path: "/system",
    name: "describeSystem",
    summary: "Describe the installation, its database and its scheduler (operator)",
    reply: systemView,
    handle: ({ service, caller }) => describeSystem(service, caller),
  }),
  route({
    method: "GET",
    path: "/system/endpoints",
    name: "listEndpointHealth",
    summary: "List the health of every account's endpoints, newest first (operator)",
    query: fleetQuery,
    reply: pageOf(fleetEndpoint),
    handle: ({ service, caller, query }) => listFleet(service, caller, query),
  }),
];
