import { z } from "zod";
import { type Queryable, queryOne, sql } from "@/lib/platform/database";
import { timeText } from "@/lib/platform/fields";
import { deliveryId, eventId } from "@/lib/platform/ids";
import { DELIVERY_TYPES, type DeliveryType } from "@/lib/protocol/events";
import { parseOpening } from "./event-data";
import { DELIVERY_STATUSES, type LogQuery } from "./log-query";
import type { LogEntry } from "./log-walk";

/** Of an event's data. Enough to reach the member and the message, without reading 256 KiB for each row. */
const OPENING_CHARACTERS = 4096;
const SNIPPET_CHARACTERS = 200;

export const deliverySummary = z
  .object({
    id: z.string(),
    endpoint_id: z.string(),
    event_id: z.string(),
    type: z.enum(DELIVERY_TYPES),
    test: z.boolean().describe("A ping or a sample."),
    group_id: z.int().nullable(),
    group_title: z.string().nullable(),
    user_id: z.int().nullable(),
    user_name: z.string().nullable(),
    username: z.string().nullable(),
    snippet: z.string().nullable().describe("The first 200 characters of the message."),
    status: z.enum(DELIVERY_STATUSES),
    attempt_count: z.int(),
    last_attempt_at: timeText.nullable(),
    last_status_code: z.int().nullable(),
    last_error: z.string().nullable(),
    next_attempt_at: timeText.nullable().describe("Null unless it is pending and not in flight."),
    created_at: timeText.describe("When its event was stored."),
  })
  .meta({ id: "DeliverySummary" });
export type DeliverySummary = z.infer<typeof deliverySummary>;

type Packed = [
  place: number,
  nonce: number,
  type: DeliveryType,
  groupId: number | null,
  groupTitle: string | null,
  userId: number | null,
  storedAt: string,
  opening: string,
  attemptAt: string | null,
  statusCode: number | null,
  error: string | null,
];

function shorten(value: unknown): string | null {
  if (typeof value !== "string" || value === "") return null;
  return [...value.slice(0, 2 * SNIPPET_CHARACTERS)].slice(0, SNIPPET_CHARACTERS).join("").toWellFormed();
}

function isoTime(time: string | number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}

/** Adds who and what to entries. Any that retention has just removed are left out. */
export async function summarize(db: Queryable, query: LogQuery, entries: LogEntry[]): Promise<DeliverySummary[]> {
  if (entries.length === 0) return [];
  const { packed } = await queryOne<{ packed: Packed[] | null }>(
    db,
    sql`
    SELECT json_agg(json_build_array(
      place - 1, nonce, type, group_id, (SELECT title FROM groups WHERE id = group_id), user_id, stored_at,
      substr(data, 1, ${OPENING_CHARACTERS}), started_at, status_code, error
    ) ORDER BY place) AS packed
    FROM unnest(
      ${entries.map(({ position }) => position)}::bigint[], ${entries.map(({ serial }) => serial)}::int[],
      ${entries.map(({ attemptCount }) => attemptCount)}::int[]
    ) WITH ORDINALITY AS d (at, serial, attempts, place)
    CROSS JOIN LATERAL (SELECT * FROM events WHERE position = at LIMIT 1) e
    LEFT JOIN LATERAL (
      SELECT started_at, status_code, error FROM attempts WHERE (position, endpoint_serial, number) = (at, serial, attempts) LIMIT 1
    ) a ON true`,
  );
  return (packed ?? []).map(
    ([place, nonce, type, groupId, groupTitle, userId, storedAt, opening, attemptAt, statusCode, error]) => {
      const { position, serial, status, attemptCount, time } = entries[place] as LogEntry;
      const { user, message } = parseOpening(opening);
      return {
        id: deliveryId({ nonce, position, serial }),
        endpoint_id: query.endpoints.get(serial)?.id as string,
        event_id: eventId({ nonce, position }),
        type,
        test: groupId === null,
        group_id: groupId,
        group_title: groupTitle,
        user_id: userId,
        user_name: shorten([user?.first_name, user?.last_name].filter(Boolean).join(" ")),
        username: shorten(user?.username),
        snippet: shorten(message?.text),
        status,
        attempt_count: attemptCount,
        last_attempt_at: isoTime(attemptAt),
        last_status_code: statusCode,
        last_error: error,
        next_attempt_at: status === "pending" ? isoTime(time) : null,
        created_at: isoTime(storedAt) as string,
      };
    },
  );
}
