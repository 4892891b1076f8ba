import { z } from "zod";
import { type Caller, findOwnEndpoint, ownEndpoints, seesGroup } from "@/lib/accounts/access";
import { idsOfGroup } from "@/lib/accounts/group-moves";
import { joinSql, type Queryable, type Sql, sql } from "@/lib/platform/database";
import { invalidField } from "@/lib/platform/errors";
import { groupId, label, oneOf, telegramId, time } from "@/lib/platform/fields";
import { type EventKey, parseDeliveryId, parseEventId } from "@/lib/platform/ids";
import { text } from "@/lib/platform/text";
import { DELIVERY_TYPES } from "@/lib/protocol/events";
import { ALL_DELIVERIES } from "@/lib/queue/deliveries";

export const DELIVERY_STATUSES = ["pending", "held", "succeeded", "failed", "cancelled"] as const;

export const logFilters = z.strictObject({
  endpoint_id: z.string().nullish(),
  event_id: z.string().nullish(),
  status: oneOf(DELIVERY_STATUSES).nullish(),
  type: oneOf(DELIVERY_TYPES).nullish(),
  group_id: groupId.nullish(),
  user_id: telegramId.nullish().describe("The Telegram id in `data.user.id`."),
  since: time.nullish().describe("Events stored at or after this time."),
  until: time.nullish().describe("Events stored before this time."),
  q: label(200).nullish().describe("A delivery or event id, a Telegram user id, a username, or words of a message."),
});
export type LogFilters = z.infer<typeof logFilters>;

function isEvent({ position, nonce }: EventKey): Sql {
  return sql`d.position = ${position} AND e.nonce = ${nonce}`;
}

function matchesSearch(q: string): Sql {
  const delivery = parseDeliveryId(q);
  if (delivery) return sql`${isEvent(delivery)} AND d.endpoint_serial = ${delivery.serial}`;
  const event = parseEventId(q);
  if (event) return isEvent(event);
  return sql`strpos(lower(e.data), lower(${JSON.stringify(q.replace(/^@/, "")).slice(1, -1)})) > 0`;
}

function hasStatus(status: (typeof DELIVERY_STATUSES)[number]): Sql {
  if (status === "pending") return sql`d.status = 'pending' AND p.status = 'enabled'`;
  if (status === "held") return sql`d.status = 'pending' AND p.status <> 'enabled'`;
  return sql`d.status = ${status}`;
}

/** The caller's deliveries that pass the filters, as a condition on endpoint `p`, delivery `d` and event `e`. */
export async function logCondition(db: Queryable, caller: Caller, filters: LogFilters): Promise<Sql> {
  const conditions = [sql`p.owner_id = ${ownEndpoints(caller).ownerId}`, seesGroup(caller, sql`d.group_id`)];
  if (filters.endpoint_id) {
    conditions.push(sql`p.serial = ${(await findOwnEndpoint(db, caller, filters.endpoint_id)).serial}`);
  }
  if (filters.event_id) {
    const event = parseEventId(filters.event_id);
    if (!event) throw invalidField("event_id", text("This is not an event's id.", "Ini bukan ID peristiwa."));
    conditions.push(isEvent(event));
  }
  if (filters.status) conditions.push(hasStatus(filters.status));
  if (filters.type) conditions.push(sql`d.type = ${filters.type}`);
  if (filters.group_id) conditions.push(sql`e.group_id IN (${joinSql(await idsOfGroup(db, filters.group_id))})`);
  if (typeof filters.user_id === "number") conditions.push(sql`e.user_id = ${filters.user_id}`);
  if (filters.since) conditions.push(sql`e.stored_at >= ${filters.since}`);
  if (filters.until) conditions.push(sql`e.stored_at < ${filters.until}`);
  if (filters.q) conditions.push(matchesSearch(filters.q));
  return joinSql(conditions, " AND ");
}

/** The FROM clause that `logCondition` speaks of. */
export const LOG: Sql = sql`endpoints p JOIN ${ALL_DELIVERIES} d ON d.endpoint_serial = p.serial JOIN events e USING (position)`;
