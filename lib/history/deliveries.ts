import { z } from "zod";
import { type Caller, requireAccount } from "@/lib/accounts/access";
import { adviceFields, adviceFor } from "@/lib/delivery/advice";
import { toChatRecord } from "@/lib/delivery/chat/post";
import { recordedHeaders } from "@/lib/delivery/request-headers";
import { bodyOf } from "@/lib/delivery/send";
import type { Queryable } from "@/lib/platform/database";
import { notFound } from "@/lib/platform/errors";
import { timeText } from "@/lib/platform/fields";
import { type DeliveryKey, parseDeliveryId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { logFilters, openLogQuery, prepareLogQuery } from "./log-query";
import { takeFromLog } from "./log-walk";
import { type DeliverySummary, deliverySummary, summarize } from "./summaries";

export type { DeliverySummary };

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
    chat: z
      .object({ message: z.string(), shared_by: z.int().describe("How many deliveries it stood for.") })
      .nullable()
      .describe("What a chat was sent."),
    status_code: z.int().nullable(),
    ...adviceFields,
    error_detail: z.string().nullable(),
    response_headers: headers.nullable(),
    response_body: z.string().nullable().describe("Its first 4 KiB."),
  })
  .meta({ id: "Attempt" });

export const deliveryView = deliverySummary
  .extend({
    body: z.string().describe("Exactly as it is sent, except to a chat."),
    unannounced: z.boolean().describe("Cancelled because its endpoint announces only raids."),
    attempts: z.array(attemptView),
  })
  .meta({ id: "Delivery" });
export type DeliveryView = z.infer<typeof deliveryView>;

export const logQuery = logFilters.extend(pageQuery.shape);

const logCursor = z.tuple([z.int(), z.int32()]);

export async function listDeliveries(service: Service, caller: Caller, input: unknown): Promise<Page<DeliverySummary>> {
  const { cursor, limit, ...filters } = parseInput(logQuery, input);
  const last = decodeCursor(cursor, logCursor);
  const after = last && { position: last[0], serial: last[1] };
  const query = await openLogQuery(service, caller, filters);
  const entries = await takeFromLog(service.db, query, { order: "newest", after, wanted: limit + 1 });
  const page = toPage(
    entries,
    limit,
    (entry) => entry,
    ({ position, serial }) => [position, serial],
  );
  return { ...page, data: await summarize(service.db, query, page.data) };
}

export async function findOwnDelivery(
  db: Queryable,
  caller: Caller,
  id: string,
): Promise<DeliveryKey & { summary: DeliverySummary }> {
  requireAccount(caller);
  const key = parseDeliveryId(id);
  if (!key) throw notFound("delivery");
  const query = await prepareLogQuery(db, caller, { ids: [id] });
  const [summary] = await summarize(db, query, await takeFromLog(db, query, { order: "newest", wanted: 1 }));
  if (!summary) throw notFound("delivery");
  return { ...key, summary };
}

export async function getDelivery({ db }: Service, caller: Caller, id: string): Promise<DeliveryView> {
  const { summary, ...key } = await findOwnDelivery(db, caller, id);
  const { position, serial } = key;
  const { type, group_id: groupId } = summary;
  const event = await db.event.findUnique({ where: { position } });
  if (!event) throw notFound("delivery");
  // No later attempt than the summary knows of, so that the status and the attempts agree.
  const attempts = await db.attempt.findMany({
    where: { position, endpointSerial: serial, number: { lte: summary.attempt_count } },
    orderBy: { number: "asc" },
  });
  const isUnannounced = { position, endpointSerial: serial, unannounced: true };
  return {
    ...summary,
    unannounced: summary.status === "cancelled" && (await db.finishedDelivery.count({ where: isUnannounced })) > 0,
    body: bodyOf(summary.id, { type, groupId, createdAt: event.createdAt, data: event.data }),
    attempts: attempts.map((attempt) => ({
      number: attempt.number,
      started_at: attempt.startedAt.toISOString(),
      duration_ms: attempt.durationMs,
      engine: attempt.engine,
      url: attempt.url,
      address: attempt.address,
      chat: toChatRecord(attempt.requestRecord),
      request_headers:
        attempt.requestRecord && !toChatRecord(attempt.requestRecord)
          ? recordedHeaders({ ...key, type, groupId }, attempt.number, attempt.requestRecord)
          : {},
      status_code: attempt.statusCode,
      ...adviceFor(attempt.error, caller.locale),
      error_detail: attempt.errorDetail,
      response_headers: JSON.parse(attempt.responseHeaders ?? "null"),
      response_body: attempt.responseBody,
    })),
  };
}
