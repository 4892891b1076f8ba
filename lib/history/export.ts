import { stringify } from "csv-stringify/sync";
import type { Caller } from "@/lib/accounts/access";
import { bodyOf } from "@/lib/delivery/send";
import { type Queryable, sql } from "@/lib/platform/database";
import { oneOf } from "@/lib/platform/fields";
import { parseEventId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { SLICE_ROWS } from "@/lib/platform/jobs";
import type { Service } from "@/lib/platform/service";
import { readEvents } from "./event-data";
import { type LogQuery, logFilters, openLogQuery } from "./log-query";
import { walkLog } from "./log-walk";
import { type DeliverySummary, deliverySummary, summarize } from "./summaries";

export const exportQuery = logFilters.extend({
  format: oneOf(["csv", "jsonl"])
    .nullish()
    .describe("`csv` unless told. A line of `jsonl` also has the `body` that is sent."),
});

const COLUMNS = Object.keys(deliverySummary.shape);

async function* summariesOf(db: Queryable, query: LogQuery): AsyncGenerator<DeliverySummary[]> {
  for await (const { entries } of walkLog(db, query, { order: "newest", wanted: SLICE_ROWS })) {
    while (entries.length > 0) yield await summarize(db, query, entries.splice(0, SLICE_ROWS));
  }
}

/** A spreadsheet runs a cell that starts like a formula, even after spaces, and an apostrophe makes it text. */
function asText(cell: string): string {
  const text = cell.replaceAll("\0", "\uFFFD");
  return /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(text) ? `'${text}` : text;
}

async function* toCsv(db: Queryable, query: LogQuery): AsyncGenerator<string> {
  // Excel takes a file with no byte-order mark for a local encoding.
  yield stringify([COLUMNS], { bom: true, record_delimiter: "windows" });
  for await (const rows of summariesOf(db, query)) {
    yield stringify(rows, {
      columns: COLUMNS,
      record_delimiter: "windows",
      // Some spreadsheets also split at a bare semicolon, tab or line feed, which would start a cell of the text's choosing.
      quoted_match: /[;\t\r\n]/,
      cast: { string: asText, boolean: String },
    });
  }
}

async function* toJsonLines(db: Queryable, query: LogQuery): AsyncGenerator<string> {
  for await (const rows of summariesOf(db, query)) {
    const positions = rows.map((row) => parseEventId(row.event_id)?.position as number);
    const times = await db.$queryRaw<{ position: number; createdAt: Date }[]>(
      sql`SELECT position::float8, created_at AS "createdAt" FROM events WHERE position = ANY (${positions}::bigint[])`,
    );
    const createdAt = new Map(times.map((event) => [event.position, event.createdAt]));
    let next = 0;
    for await (const events of readEvents(db, positions)) {
      const lines = events.map(({ position, data }) => {
        next = positions.indexOf(position, next) + 1;
        const row = rows[next - 1] as DeliverySummary;
        const body = bodyOf(row.id, {
          type: row.type,
          groupId: row.group_id,
          createdAt: createdAt.get(position) as Date,
          data,
        });
        return `${JSON.stringify({ ...row, body })}\n`;
      });
      yield lines.join("");
    }
  }
}

/** Rows are read only as fast as the download takes them, and no connection is kept in between. */
export async function exportDeliveries(service: Service, caller: Caller, input: unknown): Promise<Response> {
  const { format, ...filters } = parseInput(exportQuery, input);
  const query = await openLogQuery(service, caller, filters);
  const chunks = (format === "jsonl" ? toJsonLines : toCsv)(service.db, query);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { value, done } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
  return new Response(body, {
    headers: {
      "content-type": format === "jsonl" ? "application/x-ndjson" : "text/csv; charset=utf-8",
      "content-disposition": `attachment; filename="deliveries.${format ?? "csv"}"`,
      "cache-control": "no-store",
      // Or the Node.js adapter reads ahead to guess a length, and takes a failure there for the end of the file.
      "transfer-encoding": "chunked",
    },
  });
}
