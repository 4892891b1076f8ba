// Builds the search index behind the journal, so that publishing pays nothing for it.
import { readEvents } from "@/lib/history/event-data";
import { type Queryable, queryOne, sql } from "@/lib/platform/database";
import { perService, type Service } from "@/lib/platform/service";
import { buildMatrix, type Column } from "./signature";
import { eventTerms } from "./terms";

/** Newer events than the last whole segment are searched by reading them. */
const SEGMENT_EVENTS = 4096;
/** A segment of large events ends early, to keep its slice short. */
const SEGMENT_BYTES = 4 * 1024 * 1024;
/** Faster than this, delivery needs the processor more than the index does. */
const BUSY_EVENTS_A_SECOND = 500;
/** But it falls no further behind than this, since the next search has to catch up. */
const LONGEST_LAG = 250_000;

export const INDEXED_THROUGH = sql`coalesce((SELECT last_position FROM search_segments ORDER BY first_position DESC LIMIT 1), 0)`;

interface Backlog {
  first: number | null;
  /** Every position up to here is committed. */
  head: number;
  isDue: boolean;
  isBusy: boolean;
}

function findBacklog(db: Queryable): Promise<Backlog> {
  return queryOne(
    db,
    sql`
    SELECT first::float8, head::float8,
      head - first + 1 >= ${SEGMENT_EVENTS} OR (
        SELECT sum(octet_length(data)) FROM events WHERE position >= first AND position < first + ${SEGMENT_EVENTS}
      ) >= ${SEGMENT_BYTES} AS "isDue",
      head - first < ${LONGEST_LAG} AND EXISTS (
        SELECT FROM events WHERE position = head - ${2 * BUSY_EVENTS_A_SECOND} AND stored_at > now() - interval '2 s'
      ) AS "isBusy"
    FROM (
      SELECT journal_position AS head, (SELECT min(position) FROM events WHERE position > ${INDEXED_THROUGH}) AS first
      FROM installation OFFSET 0
    ) i`,
  );
}

async function buildSegment(db: Queryable, first: number, head: number): Promise<void> {
  const positions = Array.from({ length: Math.min(SEGMENT_EVENTS, head - first + 1) }, (_, index) => first + index);
  const columns: Column[] = [];
  let [last, bytes] = [first + positions.length - 1, 0];
  for await (const events of readEvents(db, positions)) {
    for (const { position, type, data } of events) {
      columns.push({ index: position - first, type, ...eventTerms(data) });
      bytes += data.length;
    }
    if (bytes < SEGMENT_BYTES) continue;
    last = first + (columns.at(-1)?.index ?? 0);
    break;
  }
  if (columns.length === 0) return;
  const { height, width, bits } = await buildMatrix(columns);
  // Another instance may have built the same one.
  await db.$executeRaw(sql`
    INSERT INTO search_segments (first_position, last_position, types, height, width, bits)
    VALUES (${first}, ${last}, ${[...new Set(columns.map(({ type }) => type))]}, ${height}, ${width}, ${bits})
    ON CONFLICT DO NOTHING`);
}

const building = perService("search index", () => ({ slice: undefined as Promise<void> | undefined }));

/** Builds the next segment if there is a whole one to build, and says whether there was. */
async function advance(service: Service, { evenIfBusy }: { evenIfBusy: boolean }): Promise<boolean> {
  const { first, head, isDue, isBusy } = await findBacklog(service.db);
  if (first === null || !isDue || (isBusy && !evenIfBusy)) return false;
  const state = building(service);
  state.slice ??= buildSegment(service.db, first, head).finally(() => {
    state.slice = undefined;
  });
  await state.slice;
  return true;
}

export function indexForSearch(service: Service): Promise<boolean> {
  return advance(service, { evenIfBusy: false });
}

/** Before a search: reading what the index lacks would cost as much as adding it, and would help only this once. */
export async function catchUpSearch(service: Service): Promise<void> {
  const { head } = await findBacklog(service.db);
  while (await advance(service, { evenIfBusy: true })) {
    const { through } = await queryOne<{ through: number }>(
      service.db,
      sql`SELECT ${INDEXED_THROUGH}::float8 AS through`,
    );
    if (through >= head) return;
  }
}

/** Removes a few segments whose events retention has removed, and says whether more may remain. */
export async function dropEmptySegments({ db }: Service): Promise<boolean> {
  const dropped = await db.$executeRaw(sql`
    DELETE FROM search_segments WHERE first_position = ANY (ARRAY(
      SELECT first_position FROM search_segments s
      WHERE (SELECT min(position) FROM events WHERE position >= s.first_position) <= s.last_position IS NOT TRUE
      LIMIT 4
    ))`);
  return dropped > 0;
}
