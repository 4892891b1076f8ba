import { type Route, route } from "@/lib/api/route";
import { diagnoseEndpoint, diagnosis } from "@/lib/delivery/diagnosis";
import { sendTest, testOptions, testResult } from "@/lib/delivery/ping";
import { backlog, countBacklog } from "@/lib/endpoints/backlog";
import { deleteEndpoint } from "@/lib/endpoints/delete";
import { activateSecret, rotatedSecret, rotateOptions, rotateSecret } from "@/lib/endpoints/rotate";
import { createdEndpoint, createEndpoint, updateEndpoint } from "@/lib/endpoints/save";
import { endpointChange, newEndpoint } from "@/lib/endpoints/schemas";
import { enableEndpoint, enableOptions, pauseEndpoint } from "@/lib/endpoints/switch";
import { endpointView, getEndpoint, listEndpoints } from "@/lib/endpoints/view";
import { listNotices, noticeView } from "@/lib/notices/list";
import { countUnread, markRead, readMark, unread } from "@/lib/notices/unread";
import { pageOf, pageQuery } from "@/lib/platform/paging";

export const endpointRoutes: Route[] = [
  route({
    method: "POST",
    path: "/endpoints",
    name: "createEndpoint",
    summary: "Create an endpoint; the reply has its secret, once",
    body: newEndpoint,
    reply: createdEndpoint,
    status: 201,
    handle: ({ service, caller, body }) => createEndpoint(service, caller, body.value),
  }),
  route({
    method: "GET",
    path: "/endpoints",
    name: "listEndpoints",
    summary: "List your endpoints, newest first",
    query: pageQuery,
    reply: pageOf(endpointView),
    handle: ({ service, caller, query }) => listEndpoints(service, caller, query),
  }),
  route({
    method: "GET",
    path: "/endpoints/{id}",
    name: "getEndpoint",
    summary: "Get an endpoint",
    reply: endpointView,
    handle: ({ service, caller, params }) => getEndpoint(service, caller, params.id),
  }),
  route({
    method: "PATCH",
    path: "/endpoints/{id}",
    name: "updateEndpoint",
    summary: "Change an endpoint",
    body: endpointChange,
    reply: endpointView,
    handle: ({ service, caller, params, body }) => updateEndpoint(service, caller, params.id, body.value),
  }),
  route({
    method: "DELETE",
    path: "/endpoints/{id}",
    name: "deleteEndpoint",
    summary: "Delete an endpoint with its deliveries",
    handle: ({ service, caller, params }) => deleteEndpoint(service, caller, params.id),
  }),
  route({
    method: "POST",
    path: "/endpoints/{id}/test",
    name: "testEndpoint",
    summary: "Send a ping or a sample, and wait for the answer",
    body: testOptions,
    reply: testResult,
    handle: ({ service, caller, params, body }) => sendTest(service, caller, params.id, body.value),
  }),
  route({
    method: "POST",
    path: "/endpoints/{id}/pause",
    name: "pauseEndpoint",
    summary: "Hold deliveries until the endpoint is enabled",
    reply: endpointView,
    handle: ({ service, caller, params }) => pauseEndpoint(service, caller, params.id),
  }),
  route({
    method: "GET",
    path: "/endpoints/{id}/diagnosis",
    name: "diagnoseEndpoint",
    summary: "Say why the last attempt failed, and what it would take to disable the endpoint",
    reply: diagnosis,
    handle: ({ service, caller, params }) => diagnoseEndpoint(service, caller, params.id),
  }),
  route({
    method: "GET",
    path: "/endpoints/{id}/backlog",
    name: "countBacklog",
    summary: "Count what enabling the endpoint would send",
    reply: backlog,
    handle: ({ service, caller, params }) => countBacklog(service, caller, params.id),
  }),
  route({
    method: "POST",
    path: "/endpoints/{id}/enable",
    name: "enableEndpoint",
    summary: "Enable an endpoint, and send or cancel its backlog",
    body: enableOptions,
    reply: endpointView,
    handle: ({ service, caller, params, body }) => enableEndpoint(service, caller, params.id, body.value),
  }),
  route({
    method: "POST",
    path: "/endpoints/{id}/rotate-secret",
    name: "rotateSecret",
    summary: "Stage a new secret",
    body: rotateOptions,
    reply: rotatedSecret,
    handle: ({ service, caller, params, body }) => rotateSecret(service, caller, params.id, body.value),
  }),
  route({
    method: "POST",
    path: "/endpoints/{id}/activate-secret",
    name: "activateSecret",
    summary: "Activate the staged secret now",
    reply: endpointView,
    handle: ({ service, caller, params }) => activateSecret(service, caller, params.id),
  }),
  route({
    method: "GET",
    path: "/notices",
    name: "listNotices",
    summary: "List notices about your endpoints, newest first",
    query: pageQuery,
    reply: pageOf(noticeView),
    handle: ({ service, caller, query }) => listNotices(service, caller, query),
  }),
  route({
    method: "GET",
    path: "/notices/unread",
    name: "countUnreadNotices",
    summary: "Count the notices that you have not read",
    reply: unread,
    handle: ({ service, caller }) => countUnread(service, caller),
  }),
  route({
    method: "POST",
    path: "/notices/read",
    name: "markNoticesRead",
    summary: "Mark a notice and all older ones as read",
    body: readMark,
    reply: unread,
    handle: ({ service, caller, body }) => markRead(service, caller, body.value),
  }),
];
