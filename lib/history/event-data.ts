import { type Queryable, sql } from "@/lib/platform/database";
import type { DeliveryType, Member, Message } from "@/lib/protocol/events";

/** About 10 ms of reading, since a thousand of the largest events would be 256 MiB. */
const BATCH_BYTES = 1024 * 1024;
const BATCH_EVENTS = 1000;

/** Who and what an event is about. A ping has neither: its `message` is a string. */
export interface Subject {
  user?: Partial<Member>;
  message?: Partial<Message>;
}

export interface EventText {
  position: number;
  type: DeliveryType;
  /** JSON text. */
  data: string;
}

/** Reads events in the order given, a bounded batch at a time. Those that no longer exist are left out. */
export async function* readEvents(db: Queryable, positions: number[]): AsyncGenerator<EventText[]> {
  for (let done = 0; done < positions.length; ) {
    const asked = positions.slice(done, done + BATCH_EVENTS);
    // One cell, because Prisma's cost is per cell. Stored data has no line breaks or tabs.
    const [batch] = await db.$queryRaw<{ lines: string | null; last: number | null }[]>(sql`
      SELECT string_agg(concat_ws(chr(9), position, type, data), chr(10)) AS lines, max(place)::int AS last
      FROM (
        SELECT e.*, place, sum(octet_length(data)) OVER (ORDER BY place ROWS UNBOUNDED PRECEDING) - octet_length(data) AS before
        FROM unnest(${asked}::bigint[]) WITH ORDINALITY AS asked (at, place)
        CROSS JOIN LATERAL (SELECT position, type, data FROM events WHERE position = at LIMIT 1) e
      ) e WHERE before < ${BATCH_BYTES}`);
    done += batch?.last ?? asked.length;
    yield (batch?.lines?.split("\n") ?? []).map((line) => {
      const [position, type, data = ""] = line.split("\t");
      return { position: Number(position), type: type as DeliveryType, data };
    });
  }
}

// A string, which may be cut off, or a bracket, a comma or a colon.
const TOKEN = /"((?:[^"\\]|\\u[0-9a-fA-F]{4}|\\[^u])*)("|\\.*$|$)|[{}[\],:]/g;

/** Parses the beginning of an event's data, keeping every value that is whole and the text that was cut. */
export function parseOpening(opening: string): Subject {
  let closers = "";
  let whole = "{}";
  for (const { 0: token, 1: content, 2: quote, index } of opening.matchAll(TOKEN)) {
    if (token === "{" || token === "[") closers = (token === "{" ? "}" : "]") + closers;
    else if (token === "," || token === "}" || token === "]") {
      whole = opening.slice(0, index) + closers;
      if (token !== ",") closers = closers.slice(1);
    } else if (content !== undefined && quote !== '"' && opening[index - 1] === ":") {
      whole = `${opening.slice(0, index)}"${content}"${closers}`;
    }
  }
  return JSON.parse(whole);
}
