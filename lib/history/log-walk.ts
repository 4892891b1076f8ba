// No one index suits every filter, and a planner that guesses wrongly reads a million rows in one statement. So the
// log is walked in short steps, in which each index that applies takes its turn from where the last one stopped.
// The walk is then about as quick as the best of them, and never keeps the embedded database's connection for long.
import { joinSql, noSql, type Queryable, queryOne, type Sql, sql } from "@/lib/platform/database";
import type { DeliveryRef } from "@/lib/queue/deliveries";
import { LEASED } from "@/lib/queue/stage";
import { readEvents } from "./event-data";
import type { EventSource } from "./event-sources";
import type { DeliveryStatus, LogQuery } from "./log-query";
import { eventTerms, isFound } from "./search/terms";
import { direction, isEmpty, opening, type Stretch, within } from "./stretch";

/** Rows that one step reads: about 20 ms. */
const STEP_ROWS = 4000;
/** The same where each row's event has to be read too. */
const SEARCH_STEP_ROWS = 1000;

/** A delivery as the step that found it saw it. */
export interface LogEntry extends DeliveryRef {
  status: DeliveryStatus;
  attemptCount: number;
  /** In Unix milliseconds: when it finished or, unless it is in flight, when it is due. */
  time: number | null;
}

export interface Step {
  /** In the walk's order. */
  entries: LogEntry[];
  /** Every position up to this one has been dealt with. */
  reached: number;
}

type Stepper = (stretch: Stretch) => Promise<Step>;
type Packed = [position: number, serial: number, status: DeliveryStatus, attemptCount: number, time: number | null];

const COLUMNS = sql`endpoint_serial AS serial, position, group_id, type, attempt_count`;
const WAITING = sql`${COLUMNS}, 'pending' AS status, CASE WHEN stage <> ${LEASED} THEN due_at END AS time FROM waiting_deliveries`;
const FINISHED = sql`${COLUMNS}, status, finished_at AS time FROM finished_deliveries`;

/** Reads only the tables that can hold the status. Both are read in one statement, so a delivery that moves is seen once. */
function fromTables({ status }: LogQuery, waiting: Sql, finished: Sql): Sql {
  const isWaiting = status === "pending" || status === "held";
  return joinSql(status ? [isWaiting ? waiting : finished] : [waiting, finished], " UNION ALL ");
}

/** Keeps those of `rows` that pass, up to `edge`, an aggregate that says where they stop being complete. */
async function sift(
  db: Queryable,
  query: LogQuery,
  stretch: Stretch,
  rows: Sql,
  edge: Sql,
): Promise<Step & { read: number }> {
  const { reached, read, packed } = await queryOne<{ reached: number; read: number; packed: Packed[] | null }>(
    db,
    sql`
    WITH seen AS MATERIALIZED (${rows}),
    summary AS (SELECT coalesce(${edge}, ${stretch.to}::bigint) AS reached, count(*) AS read FROM seen)
    SELECT reached::float8, read::int, (
      SELECT json_agg(json_build_array(position, serial, status, attempt_count, floor(date_part('epoch', time) * 1000)))
      FROM seen d WHERE (reached - position) * ${stretch.step} >= 0 AND ${query.condition}
    ) AS packed
    FROM summary`,
  );
  const entries = (packed ?? []).map(([position, serial, status, attemptCount, time]): LogEntry => {
    const isHeld = status === "pending" && !query.endpoints.get(serial)?.enabled;
    return { position, serial, status: isHeld ? "held" : status, attemptCount, time };
  });
  entries.sort((a, b) => (a.position - b.position || a.serial - b.serial) * stretch.step);
  return { entries, reached, read };
}

/** How much more to ask for, after a step that read this many rows. */
function growth({ search }: LogQuery, read: number): number {
  return Math.min(4, (search ? SEARCH_STEP_ROWS : STEP_ROWS) / Math.max(read, 1));
}

function serialsOf({ endpoints }: LogQuery): Sql {
  return sql`${[...endpoints.keys()]}::int[]`;
}

/** Merges the endpoints' own deliveries: best when the endpoints or the status are what is rare. */
function byEndpoint(db: Queryable, query: LogQuery, wanted: number): Stepper {
  const isUnsuccessful = query.status === "failed" || query.status === "cancelled";
  let depth = Math.ceil(Math.min(wanted, STEP_ROWS) / Math.sqrt(query.endpoints.size));
  // Without this, quiet endpoints would be read far past where a busy one ends the step, again in every step.
  let length = Number.POSITIVE_INFINITY;

  return async (whole) => {
    const stretch = opening(whole, length);
    const way = direction(stretch);
    // With a plain `=` the planner may walk all endpoints' rows by position, which is a scan of everything for a quiet one.
    const stream = (table: Sql, filter: Sql, key: Sql): Sql => sql`(
      SELECT *, row_number() OVER () AS place FROM (
        SELECT ${table} WHERE endpoint_serial = ANY (ARRAY[own]) AND ${within(stretch)} ${filter}
        ORDER BY endpoint_serial ${way}, ${key} position ${way} LIMIT ${depth}
      ) s)`;
    const finished = isUnsuccessful
      ? stream(FINISHED, sql`AND status <> 'succeeded' AND status = ${query.status}`, sql`status ${way},`)
      : stream(FINISHED, noSql, noSql);
    const { read, ...step } = await sift(
      db,
      query,
      stretch,
      sql`SELECT d.* FROM unnest(${serialsOf(query)}) own, LATERAL (${fromTables(query, stream(WAITING, noSql, noSql), finished)}) d`,
      sql`min(position * ${stretch.step}) FILTER (WHERE place = ${depth}) * ${stretch.step}`,
    );
    const factor = growth(query, read);
    const isCut = step.reached !== stretch.to;
    if (isCut) depth = Math.min(STEP_ROWS, Math.ceil(depth * factor));
    length = Math.ceil((Math.abs(step.reached - stretch.from) + 1) * Math.max(1, factor) * (isCut ? 2 : 8));
    return step;
  };
}

/** Looks up the deliveries of some events: best when the group, member, type or text is what is rare. */
function byEvent(db: Queryable, query: LogQuery, wanted: number, source: EventSource): Stepper {
  let most = Math.min(2 * wanted, SEARCH_STEP_ROWS);
  return async (whole) => {
    const { positions, reached } = await source(db, whole, most);
    if (positions.length === 0) return { entries: [], reached };
    const stretch = { ...whole, to: reached };
    // Segments of the search index overlap if two instances built them while retention removed their first events.
    const chosen = sql`${[...new Set(positions)]}::bigint[]`;
    const rows = fromTables(
      query,
      sql`(
        SELECT d.* FROM unnest(${serialsOf(query)}) own,
          LATERAL (SELECT FROM waiting_deliveries WHERE endpoint_serial = own AND ${within(stretch)} LIMIT 1) has_any,
          unnest(${chosen}) at, LATERAL (SELECT ${WAITING} WHERE endpoint_serial = own AND position = at LIMIT 1) d)`,
      sql`(
        SELECT d.* FROM unnest(${chosen}) at, LATERAL (SELECT ${FINISHED} WHERE position = at OFFSET 0) d
        WHERE serial = ANY (${serialsOf(query)}))`,
    );
    const { read, ...step } = await sift(db, query, stretch, rows, sql`NULL`);
    if (positions.length === most) most = Math.ceil(most * growth(query, Math.max(read, 2 * most)));
    return step;
  };
}

async function keepFound(db: Queryable, { search }: LogQuery, entries: LogEntry[]): Promise<LogEntry[]> {
  if (!search) return entries;
  const found = new Set<number>();
  for await (const events of readEvents(db, [...new Set(entries.map(({ position }) => position))])) {
    for (const { position, data } of events) if (isFound(eventTerms(data), search)) found.add(position);
  }
  return entries.filter(({ position }) => found.has(position));
}

export interface Walk {
  order: "newest" | "oldest";
  /** Starts past this delivery. */
  after?: DeliveryRef;
  /** About how many the reader will take. */
  wanted: number;
}

export async function* walkLog(db: Queryable, query: LogQuery, { order, after, wanted }: Walk): AsyncGenerator<Step> {
  if (query.endpoints.size === 0) return;
  const { low, high } = query;
  const stretch: Stretch =
    order === "oldest"
      ? { from: Math.max(low, after?.position ?? low), to: high, step: 1 }
      : { from: Math.min(high, after?.position ?? high), to: low, step: -1 };
  const isPast = ({ position, serial }: LogEntry): boolean =>
    position !== after?.position || (serial - after.serial) * stretch.step > 0;
  const steppers = [
    ...query.sources.map((source) => byEvent(db, query, wanted, source)),
    byEndpoint(db, query, wanted),
  ];

  // Each goes once. Then the one whose last step went furthest has three turns in four, and the fourth goes round.
  const strides = steppers.map(() => Number.POSITIVE_INFINITY);
  for (let turn = 1; !isEmpty(stretch); turn++) {
    const next = turn % 4 === 0 ? (turn / 4) % steppers.length : strides.indexOf(Math.max(...strides));
    const { entries, reached } = await (steppers[next] as Stepper)(stretch);
    strides[next] = Math.abs(reached - stretch.from);
    stretch.from = reached + stretch.step;
    yield { entries: await keepFound(db, query, entries.filter(isPast)), reached };
  }
}

/** The first `wanted` entries of a walk. */
export async function takeFromLog(db: Queryable, query: LogQuery, walk: Walk): Promise<LogEntry[]> {
  const taken: LogEntry[] = [];
  for await (const { entries } of walkLog(db, query, walk)) {
    taken.push(...entries.slice(0, walk.wanted - taken.length));
    if (taken.length === walk.wanted) break;
  }
  return taken;
}
