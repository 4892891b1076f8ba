// Ways to list the events that might pass a filter, each through one index.
import { constantSql, type Queryable, queryOne, type Sql, sql } from "@/lib/platform/database";
import type { DeliveryType } from "@/lib/protocol/events";
import { INDEXED_THROUGH } from "./search/segments";
import { passingColumns, searchProbes, TYPE_ROWS, typeProbe } from "./search/signature";
import type { Terms } from "./search/terms";
import { boundsOf, direction, holds, opening, type Stretch, within } from "./stretch";

/** The events at the start of a stretch, up to `reached`, that might pass. They are in the stretch's order. */
export interface Candidates {
  positions: number[];
  reached: number;
}

export type EventSource = (db: Queryable, stretch: Stretch, most: number) => Promise<Candidates>;

/** Rows of the search index that one statement reads: about 20 ms. */
const MOST_INDEX_READS = 512;
/** Events that one statement reads where there is no search index yet. */
const MOST_UNINDEXED = 10_000;

function firstOf(positions: number[], most: number, end: number): Candidates {
  return { positions: positions.slice(0, most), reached: positions[most - 1] ?? end };
}

async function selectEvents(db: Queryable, stretch: Stretch, most: number, events: Sql): Promise<Candidates> {
  const { positions } = await queryOne<{ positions: number[] }>(
    db,
    sql`SELECT to_json(ARRAY(SELECT position FROM ${events} ORDER BY position ${direction(stretch)} LIMIT ${most})) AS positions`,
  );
  return firstOf(positions, most, stretch.to);
}

export function knownEvents(positions: number[]): EventSource {
  return async (_, stretch, most) => {
    const inside = [...new Set(positions)].filter((position) => holds(stretch, position));
    inside.sort((a, b) => (a - b) * stretch.step);
    return firstOf(inside, most, stretch.to);
  };
}

export function eventsWith(name: "group_id" | "user_id", ids: number[]): EventSource {
  const column = constantSql(name);
  return (db, stretch, most) => {
    // With a plain `=` the planner may walk the primary key instead, which is a scan of everything for a rare value.
    const events = sql`unnest(${ids}::bigint[]) id, LATERAL (
      SELECT position FROM events WHERE ${column} = ANY (ARRAY[id]) AND ${within(stretch)}
      ORDER BY ${column} ${direction(stretch)}, position ${direction(stretch)} LIMIT ${most}
    ) e`;
    return selectEvents(db, stretch, most, events);
  };
}

/** Reads the search index, in more segments at a time for as long as it finds few events. */
export function indexedEvents(type: DeliveryType | null, search: Terms | null): EventSource {
  const lists = (search ? searchProbes(search) : [[]]).map((probes) => (type ? [typeProbe(type), ...probes] : probes));
  const probes = lists.flat();
  let segmentsAtOnce = 2;

  return async (db, stretch, most) => {
    const { low, high } = boundsOf(stretch);
    const { through, segments } = await queryOne<{ through: number; segments: [number, number, string][] | null }>(
      db,
      sql`
      SELECT through::float8, (
        SELECT json_agg(json_build_array(first_position, last_position, (
          SELECT encode(string_agg(substring(bits FROM (${TYPE_ROWS} + probe % height) * width + 1 FOR width), ''::bytea), 'base64')
          FROM unnest(${probes}::int[]) probe
        )))
        FROM (
          SELECT * FROM search_segments
          WHERE ${stretch.from} <= through AND first_position <= ${high} AND last_position >= ${low}
            AND (${type}::text IS NULL OR ${type} = ANY (types))
          ORDER BY first_position ${direction(stretch)} LIMIT ${segmentsAtOnce}
        ) s
      ) AS segments
      FROM (SELECT ${INDEXED_THROUGH} AS through) i`,
    );

    if (stretch.from > through) {
      const unindexed = opening(
        stretch,
        Math.min(MOST_UNINDEXED, stretch.step === 1 ? Infinity : stretch.from - through),
      );
      return selectEvents(
        db,
        unindexed,
        most,
        sql`events WHERE ${within(unindexed)} AND type = coalesce(${type}, type)`,
      );
    }

    const positions: number[] = [];
    let end = stretch.step === 1 ? Math.min(through, high) : low;
    for (const [index, [first, last, rows]] of (segments ?? []).entries()) {
      const passing = passingColumns(Buffer.from(rows, "base64"), lists).map((column) => first + column);
      positions.push(...(stretch.step === 1 ? passing : passing.reverse()).filter((at) => holds(stretch, at)));
      if (positions.length >= most) {
        segmentsAtOnce = index + 2;
        return firstOf(positions, most, end);
      }
      if (index + 1 === segmentsAtOnce) end = stretch.step === 1 ? Math.min(last, high) : Math.max(first, low);
    }
    segmentsAtOnce = Math.min(segmentsAtOnce * 8, Math.ceil(MOST_INDEX_READS / probes.length));
    return { positions, reached: end };
  };
}
