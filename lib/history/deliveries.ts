import { z } from "zod";
import type { Caller } from "@/lib/accounts/access";
import { adviceFields, adviceFor } from "@/lib/delivery/advice";
import { recordedHeaders } from "@/lib/delivery/request-headers";
import { bodyOf } from "@/lib/delivery/send";
import { noSql, type Queryable, type Sql, sql } from "@/lib/platform/database";
import { notFound } from "@/lib/platform/errors";
import { timeText } from "@/lib/platform/fields";
import { type DeliveryKey, deliveryId, eventId, parseDeliveryId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { DELIVERY_TYPES } from "@/lib/protocol/events";
import { DELIVERY_STATUSES, LOG, logCondition, logFilters } from "./log-query";

export const deliverySummary = z
  .object({
    id: z.string(),
    endpoint_id: z.string(),
    event_id: z.string(),
    type: z.enum(DELIVERY_TYPES),
    test: z.boolean().describe("A ping or a sample."),
    group_id: z.int().nullable(),
    user_id: z.int().nullable(),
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

const headers = z.record(z.string(), z.string());

const attemptView = z
  .object({
    number: z.int(),
    started_at: timeText,
    duration_ms: z.int(),
    engine: z.string().describe("`timer` or `inngest`."),
    url: z.string().nullable(),
    address: z.string().nullable().describe("The IP address that was dialled."),
    request_headers: headers,
    status_code: z.int().nullable(),
    ...adviceFields,
    error_detail: z.string().nullable(),
    response_headers: headers.nullable(),
    response_body: z.string().nullable().describe("Its first 4 KiB."),
  })
  .meta({ id: "Attempt" });

export const deliveryView = deliverySummary
  .extend({ body: z.string().describe("Exactly as it is sent."), attempts: z.array(attemptView) })
  .meta({ id: "Delivery" });
export type DeliveryView = z.infer<typeof deliveryView>;

export const logQuery = logFilters.extend(pageQuery.shape);

interface Row extends DeliveryKey, Omit<DeliverySummary, "id" | "event_id" | "test" | `${string}_at`> {
  last_attempt_at: Date | null;
  next_attempt_at: Date | null;
  created_at: Date;
}

function findRows(db: Queryable, condition: Sql, limit: number): Promise<Row[]> {
  return db.$queryRaw(sql`
    SELECT r.*, a.started_at AS last_attempt_at, a.status_code AS last_status_code, a.error AS last_error
    FROM (
      SELECT p.serial, d.position::float8, e.nonce::float8, p.id AS endpoint_id, d.type, d.group_id::float8, e.user_id::float8,
        CASE WHEN d.status = 'pending' AND p.status <> 'enabled' THEN 'held' ELSE d.status END AS status, d.attempt_count,
        CASE WHEN p.status = 'enabled' THEN d.due_at END AS next_attempt_at, e.stored_at AS created_at
      FROM ${LOG} WHERE ${condition} ORDER BY d.position DESC, d.endpoint_serial DESC LIMIT ${limit}
    ) r
    LEFT JOIN attempts a ON (a.position, a.endpoint_serial, a.number) = (r.position::bigint, r.serial, r.attempt_count)
    ORDER BY r.position DESC, r.serial DESC`);
}

function summarize({ serial, position, nonce, ...row }: Row): DeliverySummary {
  return {
    id: deliveryId({ serial, position, nonce }),
    event_id: eventId({ position, nonce }),
    ...row,
    test: row.group_id === null,
    last_attempt_at: row.last_attempt_at?.toISOString() ?? null,
    next_attempt_at: row.next_attempt_at?.toISOString() ?? null,
    created_at: row.created_at.toISOString(),
  };
}

export const logCursor = z.tuple([z.int(), z.int32()]);

export async function listDeliveries({ db }: Service, caller: Caller, query: unknown): Promise<Page<DeliverySummary>> {
  const { cursor, limit, ...filters } = parseInput(logQuery, query);
  const before = decodeCursor(cursor, logCursor);
  const rest = before ? sql`AND (d.position, d.endpoint_serial) < (${before[0]}, ${before[1]})` : noSql;
  const rows = await findRows(db, sql`${await logCondition(db, caller, filters)} ${rest}`, limit + 1);
  return toPage(rows, limit, summarize, ({ position, serial }) => [position, serial]);
}

export async function findOwnDelivery(db: Queryable, caller: Caller, id: string): Promise<Row> {
  const [row] = parseDeliveryId(id) ? await findRows(db, await logCondition(db, caller, { q: id }), 1) : [];
  if (!row) throw notFound("delivery");
  return row;
}

export async function getDelivery({ db }: Service, caller: Caller, id: string): Promise<DeliveryView> {
  const row = await findOwnDelivery(db, caller, id);
  const { position, serial, type, group_id: groupId } = row;
  const event = await db.event.findUnique({ where: { position } });
  if (!event) throw notFound("delivery");
  // No later attempt than the row knows of, so that the status and the attempts agree.
  const attempts = await db.attempt.findMany({
    where: { position, endpointSerial: serial, number: { lte: row.attempt_count } },
    orderBy: { number: "asc" },
  });
  const summary = summarize(row);
  return {
    ...summary,
    body: bodyOf(summary.id, { type, groupId, createdAt: event.createdAt, data: event.data }),
    attempts: attempts.map((attempt) => ({
      number: attempt.number,
      started_at: attempt.startedAt.toISOString(),
      duration_ms: attempt.durationMs,
      engine: attempt.engine,
      url: attempt.url,
      address: attempt.address,
      request_headers: attempt.requestRecord
        ? recordedHeaders({ ...row, groupId }, attempt.number, attempt.requestRecord)
        : {},
      status_code: attempt.statusCode,
      ...adviceFor(attempt.error, caller.locale),
      error_detail: attempt.errorDetail,
      response_headers: JSON.parse(attempt.responseHeaders ?? "null"),
      response_body: attempt.responseBody,
    })),
  };
}
