import { z } from "zod";
import { type Caller, ownEndpoints } from "@/lib/accounts/access";
import type { Queryable } from "@/lib/platform/database";
import { notFound } from "@/lib/platform/errors";
import { timeText } from "@/lib/platform/fields";
import type { Endpoint, EndpointHealth } from "@/lib/platform/generated/client";
import { cleanId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { EVENT_TYPES, type EventType } from "@/lib/protocol/events";
import { ENDPOINT_KINDS, isChat } from "./kinds";
import { isStaged } from "./signing-secrets";
import { MASK } from "./url";

export const endpointView = z
  .object({
    id: z.string(),
    kind: z.enum(ENDPOINT_KINDS),
    url: z.string().nullable().describe("Any password is masked, and so is the path of a Slack or Discord URL."),
    description: z.string().nullable(),
    events: z.array(z.enum(EVENT_TYPES)),
    group_ids: z.array(z.int()).nullable(),
    headers: z.record(z.string(), z.string()).describe("The values are masked."),
    rate_limit: z.number().nullable(),
    chat_id: z.int().nullable().describe("A Telegram endpoint's chat."),
    raids_only: z.boolean().nullable().describe("Null, like the next two, unless it is a chat."),
    raid_threshold: z.int().nullable(),
    raid_window_seconds: z.int().nullable(),
    status: z.enum(["enabled", "paused", "disabled"]),
    off_since: timeText.nullable(),
    collecting: z
      .boolean()
      .describe("False once it has been off for a whole retention period: it gets no new deliveries."),
    next_secret_activates_at: timeText.nullable().describe("Set while a rotation is staged."),
    health: z.object({
      consecutive_failures: z.int(),
      exhausted: z.boolean().describe("Whether a delivery has used all its attempts since the last success."),
      failing_since: timeText.nullable(),
      last_success_at: timeText.nullable(),
      last_attempt_at: timeText.nullable(),
      last_status_code: z.int().nullable(),
      last_error: z.string().nullable(),
    }),
    created_at: timeText,
    updated_at: timeText,
  })
  .meta({ id: "Endpoint" });
export type EndpointView = z.infer<typeof endpointView>;

export function presentEndpoint(
  { settings }: Pick<Service, "settings">,
  endpoint: Endpoint & { health: EndpointHealth | null },
): EndpointView {
  const { health, offSince } = endpoint;
  const chat = isChat(endpoint.kind) ? endpoint : undefined;
  return {
    id: endpoint.id,
    kind: endpoint.kind,
    url: endpoint.url,
    description: endpoint.description,
    events: endpoint.events as EventType[],
    group_ids: endpoint.allGroups
      ? null
      : endpoint.groupIds.filter((id) => !endpoint.formerGroupIds.includes(id)).map(Number),
    headers: Object.fromEntries(endpoint.headerNames.map((name) => [name, MASK])),
    rate_limit: endpoint.rateLimit,
    chat_id: endpoint.chatId === null ? null : Number(endpoint.chatId),
    raids_only: chat?.raidsOnly ?? null,
    raid_threshold: chat?.raidThreshold ?? null,
    raid_window_seconds: chat?.raidWindowSeconds ?? null,
    status: endpoint.status,
    off_since: offSince?.toISOString() ?? null,
    collecting: !offSince || offSince.getTime() > Date.now() - settings.retentionMs,
    next_secret_activates_at: isStaged(endpoint) ? (endpoint.nextSecretAt?.toISOString() ?? null) : null,
    health: {
      consecutive_failures: health?.failures ?? 0,
      exhausted: health?.exhausted ?? false,
      failing_since: health?.failingSince?.toISOString() ?? null,
      last_success_at: health?.lastSuccessAt?.toISOString() ?? null,
      last_attempt_at: health?.lastAttemptAt?.toISOString() ?? null,
      last_status_code: health?.lastStatusCode ?? null,
      last_error: health?.lastError ?? null,
    },
    created_at: endpoint.createdAt.toISOString(),
    updated_at: endpoint.updatedAt.toISOString(),
  };
}

export async function getEndpoint(
  service: Service,
  caller: Caller,
  id: string,
  db: Queryable = service.db,
): Promise<EndpointView> {
  const endpoint = await db.endpoint.findFirst({
    where: { id: cleanId(id), ...ownEndpoints(caller) },
    include: { health: true },
  });
  if (!endpoint) throw notFound("endpoint");
  return presentEndpoint(service, endpoint);
}

export async function listEndpoints(service: Service, caller: Caller, query: unknown): Promise<Page<EndpointView>> {
  const own = ownEndpoints(caller);
  const { cursor, limit } = parseInput(pageQuery, query);
  const endpoints = await service.db.endpoint.findMany({
    where: { ...own, serial: { lt: decodeCursor(cursor, z.tuple([z.int32()]))?.[0] } },
    include: { health: true },
    orderBy: { serial: "desc" },
    take: limit + 1,
  });
  return toPage(
    endpoints,
    limit,
    (endpoint) => presentEndpoint(service, endpoint),
    ({ serial }) => [serial],
  );
}
