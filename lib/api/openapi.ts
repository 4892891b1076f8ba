import { STATUS_CODES } from "node:http";
import { z } from "zod";
import {
  createDocument,
  type ZodOpenApiContentObject,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
} from "zod-openapi";
import { EVENT_DATA } from "@/lib/events/schemas";
import { timeText } from "@/lib/platform/fields";
import { VERSION } from "@/lib/platform/product";
import { perService } from "@/lib/platform/service";
import { CATALOGUE, PING_DATA } from "@/lib/protocol/catalogue";
import { DELIVERY_TYPES, type DeliveryType } from "@/lib/protocol/events";
import { tidySchema, withoutNull } from "./openapi-schemas";
import { problem } from "./problem";
import type { Route } from "./route";
import { ROUTES } from "./routes";

const INTRODUCTION =
  'Send an API key as `Authorization: Bearer KEY`. Times are RFC 3339, in UTC. A list is `{"data": [...], "next_cursor": ...}`: ' +
  "pass `next_cursor` back as `cursor` for the next page. An error is `application/problem+json`, with a stable `code` and a " +
  "`detail` that names the cause. Someone else's object gives 404, and too many calls 429 with `Retry-After`.";

function json(schema: z.ZodType, example?: unknown): ZodOpenApiContentObject {
  return { "application/json": { schema, example } };
}

function describeRoute(route: Route, tag: string): ZodOpenApiOperationObject {
  const params = [...route.path.matchAll(/(\w+)\/{(\w+)}/g)].map(([, parent, name]) => [
    name,
    parent === "groups" ? z.int() : z.string(),
  ]);
  const status = route.reply || route.downloads ? (route.status ?? 200) : 204;
  return {
    operationId: route.name,
    summary: route.summary,
    tags: [tag],
    requestParams: {
      ...(params.length > 0 && { path: z.object(Object.fromEntries(params)) }),
      ...(route.query && { query: withoutNull(route.query) }),
    },
    requestBody: route.body && { required: !route.body.safeParse({}).success, content: json(route.body) },
    responses: {
      [status]: {
        description: STATUS_CODES[status],
        ...(route.reply && { content: json(route.reply) }),
        ...(route.downloads && {
          content: Object.fromEntries(route.downloads.map((type) => [type, { schema: z.string() }])),
        }),
      },
      default: { description: "Refused or failed.", content: { "application/problem+json": { schema: problem } } },
    },
  };
}

const deliveryHeaders = z.object({
  "X-Telm-Signature": z
    .string()
    .describe("`v1=` and the hex HMAC-SHA256 of `TIMESTAMP.BODY`, keyed with the whole secret."),
  "X-Telm-Signature-Next": z.string().optional().describe("The same with the staged secret, during a rotation."),
  "X-Telm-Timestamp": z.string().describe("Unix seconds, fresh on each attempt."),
  "X-Telm-Event": z.string().describe("The event's type."),
  "X-Telm-Event-Id": z.string().describe("The event's id in the journal."),
  "X-Telm-Delivery": z.string().describe("The delivery's id."),
  "X-Telm-Attempt": z.string().describe("1 for the first attempt, counting on through replays."),
  "X-Telm-Test": z.literal("true").optional().describe("On pings and samples."),
  "webhook-id": z.string().describe("Standard Webhooks: the delivery's id."),
  "webhook-timestamp": z.string().describe("Standard Webhooks: Unix seconds."),
  "webhook-signature": z.string().describe("Standard Webhooks: one signature, or two during a rotation."),
});

function describeWebhook(type: DeliveryType): ZodOpenApiOperationObject {
  const envelope = z.object({
    id: z.string().describe("The delivery's id. Deduplicate on it."),
    type: z.literal(type),
    created_at: timeText,
    ...(type === "ping"
      ? { data: z.object({ test: z.literal(true), message: z.string() }) }
      : { group_id: z.int(), data: EVENT_DATA[type] }),
  });
  const example = {
    id: "dlv_01JGR5V8Q0000000001A000001",
    type,
    created_at: "2027-01-15T08:00:00.000Z",
    ...(type === "ping" ? { data: PING_DATA } : { group_id: -1_001_234_567_890, data: CATALOGUE[type].sample }),
  };
  return {
    operationId: `on-${type.replace(".", "-")}`,
    summary: type === "ping" ? "A test that the endpoint's owner asked for." : CATALOGUE[type].description,
    security: [],
    requestParams: { header: deliveryHeaders },
    requestBody: { required: true, content: json(envelope, example) },
    responses: { "2XX": { description: "Any 2xx status is a success. Anything else is retried." } },
  };
}

export const openApiDocument = perService("openapi", ({ settings }) => {
  const paths: ZodOpenApiPathsObject = {};
  for (const [tag, routes] of Object.entries(ROUTES)) {
    for (const route of routes) {
      paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: describeRoute(route, tag) };
    }
  }
  return createDocument(
    {
      openapi: "3.1.0",
      info: {
        title: "Telm Webhooks",
        version: VERSION,
        description: INTRODUCTION,
        license: { name: "MIT", identifier: "MIT" },
      },
      servers: [{ url: `${settings.publicUrl}/api/v1` }],
      tags: Object.keys(ROUTES).map((name) => ({ name })),
      security: [{ apiKey: [] }],
      components: { securitySchemes: { apiKey: { type: "http", scheme: "bearer" } } },
      paths,
      webhooks: Object.fromEntries(DELIVERY_TYPES.map((type) => [type, { post: describeWebhook(type) }])),
    },
    { override: tidySchema },
  );
});
