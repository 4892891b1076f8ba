import { z } from "zod";
import { type Caller, ownEndpoints, seesGroup } from "@/lib/accounts/access";
import { idsOfGroup } from "@/lib/accounts/group-moves";
import { joinSql, type Queryable, type Sql, sql } from "@/lib/platform/database";
import { notFound } from "@/lib/platform/errors";
import { groupId, label, oneOf, telegramId, time } from "@/lib/platform/fields";
import { cleanId, type EventKey, parseDeliveryId, parseEventId } from "@/lib/platform/ids";
import { saying } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { DELIVERY_TYPES } from "@/lib/protocol/events";
import { type EventSource, eventsWith, indexedEvents, knownEvents } from "./event-sources";
import { catchUpSearch } from "./search/segments";
import { searchTerms, type Terms } from "./search/terms";
import { findPeriod } from "./stretch";

export const DELIVERY_STATUSES = ["pending", "held", "succeeded", "failed", "cancelled"] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

const deliveryIds = z.preprocess(
  (value) => (typeof value === "string" ? value.split(",") : value),
  z
    .array(
      z.string().refine(parseDeliveryId, saying(text("This is not a delivery's id.", "Ini bukan ID penghantaran."))),
    )
    .min(1)
    .max(1000),
);

export const period = z.strictObject({
  since: time.nullish().describe("Events stored at or after this time."),
  until: time.nullish().describe("Events stored before this time."),
});

export const logFilters = period.extend({
  endpoint_id: z.string().nullish(),
  event_id: z
    .string()
    .refine(parseEventId, saying(text("This is not an event's id.", "Ini bukan ID peristiwa.")))
    .nullish(),
  ids: deliveryIds.nullish().describe("Only these deliveries. In a query, separate them with commas."),
  status: oneOf(DELIVERY_STATUSES).nullish(),
  type: oneOf(DELIVERY_TYPES).nullish(),
  group_id: groupId.nullish(),
  user_id: telegramId.nullish().describe("The Telegram id in `data.user.id`."),
  q: label(200)
    .nullish()
    .describe("A delivery, event or Telegram user id, or any part of a member's username, name or message."),
});
export type LogFilters = z.infer<typeof logFilters>;

/** The caller's deliveries that pass some filters, in the form that `walkLog` reads. */
export interface LogQuery {
  /** By serial. Only those that can have a delivery of this status. */
  endpoints: Map<number, { id: string; enabled: boolean }>;
  status: DeliveryStatus | null;
  low: number;
  high: number;
  /** On a delivery `d`. */
  condition: Sql;
  search: Terms | null;
  sources: EventSource[];
}

type Key = EventKey & { serial?: number };

/** An id of another installation can spell a position that exists here, so the nonce must match too. */
function isOneOf(keys: Key[]): Sql {
  return sql`EXISTS (
    SELECT FROM json_to_recordset(${JSON.stringify(keys)}::json) AS k (position bigint, nonce bigint, serial int)
    WHERE k.position = d.position AND coalesce(k.serial, d.serial) = d.serial
      AND k.nonce = (SELECT nonce FROM events WHERE position = d.position))`;
}

async function findEndpoints(db: Queryable, caller: Caller, filters: LogFilters): Promise<LogQuery["endpoints"]> {
  const own = await db.endpoint.findMany({
    where: { ...ownEndpoints(caller), id: filters.endpoint_id ? cleanId(filters.endpoint_id) : undefined },
    select: { serial: true, id: true, status: true },
  });
  if (filters.endpoint_id && own.length === 0) throw notFound("endpoint");
  return new Map(
    own.flatMap(({ serial, id, status }) => {
      const enabled = status === "enabled";
      return filters.status === (enabled ? "held" : "pending") ? [] : [[serial, { id, enabled }]];
    }),
  );
}

export async function prepareLogQuery(db: Queryable, caller: Caller, filters: LogFilters): Promise<LogQuery> {
  const { event_id: eventId, ids, status = null, type = null, group_id: groupId, user_id: userId, q } = filters;
  const endpoints = await findEndpoints(db, caller, filters);
  const conditions = [seesGroup(caller, sql`d.group_id`)];
  const sources: EventSource[] = [];

  const searchedKey = q ? (parseDeliveryId(q) ?? parseEventId(q)) : undefined;
  const search = q && !searchedKey ? searchTerms(q) : null;
  for (const keys of [ids?.map(parseDeliveryId), eventId && [parseEventId(eventId)], searchedKey && [searchedKey]]) {
    if (!keys) continue;
    conditions.push(isOneOf(keys as Key[]));
    sources.push(knownEvents((keys as Key[]).map(({ position }) => position)));
  }
  if (typeof userId === "number") {
    conditions.push(sql`(SELECT user_id FROM events WHERE position = d.position) = ${userId}`);
    sources.push(eventsWith("user_id", [userId]));
  }
  if (groupId) {
    const groupIds = await idsOfGroup(db, groupId);
    conditions.push(sql`d.group_id = ANY (${groupIds}::bigint[])`);
    sources.push(eventsWith("group_id", groupIds));
  }
  if (type) conditions.push(sql`d.type = ${type}`);
  if (type || search) sources.push(indexedEvents(type, search));
  if (status) conditions.push(sql`d.status = ${status === "held" ? "pending" : status}`);

  const condition = joinSql(conditions, " AND ");
  return { endpoints, status, condition, search, sources, ...(await findPeriod(db, filters)) };
}

/** `prepareLogQuery`, for use outside a transaction. */
export async function openLogQuery(service: Service, caller: Caller, filters: LogFilters): Promise<LogQuery> {
  const query = await prepareLogQuery(service.db, caller, filters);
  if (query.search && query.endpoints.size > 0) await catchUpSearch(service);
  return query;
}
