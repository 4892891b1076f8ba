import { z } from "zod";
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from "zod-openapi";
import { EVENT_DATA } from "@/lib/events/schemas";
import { timeText } from "@/lib/platform/fields";
import { VERSION } from "@/lib/platform/product";
import { perService } from "@/lib/platform/service";
import { CATALOGUE } from "@/lib/protocol/catalogue";
import { DELIVERY_TYPES, type DeliveryType } from "@/lib/protocol/events";
import { problem } from "./problem";
import type { Route } from "./route";
import { ROUTES } from "./routes";

function json(schema: z.ZodType): { "application/json": { schema: z.ZodType } } {
  return { "application/json": { schema } };
}

function describeRoute(route: Route, tag: string): ZodOpenApiOperationObject {
  const params = [...route.path.matchAll(/{(\w+)}/g)].map(([, name]) => [name, z.string()]);
  return {
    operationId: route.name,
    summary: route.summary,
    tags: [tag],
    requestParams: { path: z.object(Object.fromEntries(params)), ...(route.query && { query: route.query }) },
    requestBody: route.body && { required: !route.body.safeParse({}).success, content: json(route.body) },
    responses: {
      [route.reply || route.downloads ? (route.status ?? 200) : 204]: {
        description: "Done.",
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
  return {
    summary: type === "ping" ? "A test that the endpoint's owner asked for." : CATALOGUE[type].description,
    security: [],
    requestParams: { header: deliveryHeaders },
    requestBody: { required: true, content: json(envelope) },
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
  return createDocument({
    openapi: "3.1.0",
    info: { title: "Telm Webhooks", version: VERSION, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: `${settings.publicUrl}/api/v1` }],
    security: [{ apiKey: [] }],
    components: { securitySchemes: { apiKey: { type: "http", scheme: "bearer" } } },
    paths,
    webhooks: Object.fromEntries(DELIVERY_TYPES.map((type) => [type, { post: describeWebhook(type) }])),
  });
});
