// These give JSON text, since parsing an event's data would change its numbers.
import { z } from "zod";
import { type Caller, requireAccount } from "@/lib/accounts/access";
import { idsOfGroup } from "@/lib/accounts/group-moves";
import { journalEvent, serializeEvent } from "@/lib/events/journal";
import { type EventRow, selectEvents } from "@/lib/events/selection";
import { notFound } from "@/lib/platform/errors";
import { eventType, groupId, telegramId } from "@/lib/platform/fields";
import { parseEventId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, encodeCursor, numberCursor, pageQuery } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { DELIVERY_OUTCOMES, deliveriesOf, eventDelivery } from "./deliveries";
import { selectNewest } from "./of-type";
import { REASONS, reasonsFor } from "./reasons";

export const eventsQuery = pageQuery.extend({
  type: eventType.optional(),
  group_id: groupId.optional(),
  user_id: telegramId.optional().describe("The Telegram id in `data.user.id`."),
});

const namedEvent = journalEvent.extend({
  group_title: z.string().nullable(),
  user_id: z.int().nullable().describe("`data.user.id` as a number, or null if it is too long for one."),
});

export const eventSummary = namedEvent
  .extend({ deliveries: z.array(eventDelivery).describe("To your endpoints.") })
  .meta({ id: "EventSummary" });
export type EventSummary = z.infer<typeof eventSummary>;

const endpointOutcome = z.object({
  endpoint_id: z.string(),
  outcome: z
    .enum([...DELIVERY_OUTCOMES, ...REASONS])
    .describe("How its delivery stands or, if it has none, why not, by how things stood when the event was stored."),
  delivery_id: z.string().nullable(),
  attempt_count: z.int(),
});
export type EndpointOutcome = z.infer<typeof endpointOutcome>;

export const eventDetail = namedEvent
  .extend({
    data_text: z.string().describe("`data` as JSON text, for clients whose parser rounds long numbers."),
    endpoints: z.array(endpointOutcome).describe("Each of your endpoints."),
  })
  .meta({ id: "EventDetail" });
export type EventDetail = z.infer<typeof eventDetail>;

async function serializeWith(
  { db }: Service,
  events: EventRow[],
  more: (event: EventRow) => object,
): Promise<string[]> {
  const groups = await db.group.findMany({ where: { id: { in: [...new Set(events.map((event) => event.groupId))] } } });
  const titles = new Map(groups.map(({ id, title }) => [Number(id), title]));
  return events.map((event) => {
    const fields = { group_title: titles.get(event.groupId) ?? null, user_id: event.userId, ...more(event) };
    return `${serializeEvent(event).slice(0, -1)},${JSON.stringify(fields).slice(1)}`;
  });
}

export async function listEvents(service: Service, caller: Caller, query: unknown): Promise<string> {
  requireAccount(caller);
  const { cursor, limit, type, group_id: group, user_id: userId } = parseInput(eventsQuery, query);
  const [through = Number.MAX_SAFE_INTEGER] = decodeCursor(cursor, numberCursor) ?? [];
  const groupIds = group === undefined ? undefined : await idsOfGroup(service.db, group);
  const selection = { after: 0, through, newestFirst: true, limit: limit + 1, groupIds, type, userId };
  const { events: found, isFull } = await selectNewest(service.db, caller, selection);

  const events = found.slice(0, limit);
  const deliveries = await deliveriesOf(service.db, caller, events);
  const items = await serializeWith(service, events, ({ position }) => ({ deliveries: deliveries.get(position) }));
  const last = isFull ? events.at(-1) : undefined;
  return `{"data":[${items.join(",")}],"next_cursor":${JSON.stringify(last ? encodeCursor([last.position - 1]) : null)}}`;
}

export async function getEvent(service: Service, caller: Caller, id: string): Promise<string> {
  requireAccount(caller);
  const key = parseEventId(id);
  const only = key && { after: 0, through: key.position, among: [key.position], newestFirst: true, limit: 1 };
  const event = only && (await selectEvents(service.db, caller, only)).events[0];
  if (!event || event.nonce !== key?.nonce) throw notFound("event");

  const deliveries = (await deliveriesOf(service.db, caller, [event])).get(event.position);
  const endpoints = [...(await reasonsFor(service, caller, event))].map(([endpointId, reason]): EndpointOutcome => {
    const delivery = deliveries?.find(({ endpoint_id: sentTo }) => sentTo === endpointId);
    return {
      endpoint_id: endpointId,
      outcome: delivery?.outcome ?? reason,
      delivery_id: delivery?.id ?? null,
      attempt_count: delivery?.attempt_count ?? 0,
    };
  });
  return (await serializeWith(service, [event], ({ data }) => ({ data_text: data, endpoints }))).join();
}
