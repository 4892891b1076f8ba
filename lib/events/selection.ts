// Finds a page of the journal in a time that depends on the page, not on how many of other people's events lie between.
import { type Caller, seesEveryGroup, seesGroup } from "@/lib/accounts/access";
import { noSql, type Queryable, type Sql, sql } from "@/lib/platform/database";
import type { EventType } from "@/lib/protocol/events";

/** A page ends early here, since a thousand of the largest events would be 256 MiB. */
const PAGE_BYTES = 8 * 1024 * 1024;

export interface Selection {
  /** Positions after this one, up to and including `through`. */
  after: number;
  through: number;
  newestFirst: boolean;
  limit: number;
  groupIds?: number[];
  type?: EventType;
  userId?: number;
  /** The only positions to consider. */
  among?: number[];
}

export interface EventRow {
  position: number;
  nonce: number;
  type: EventType;
  createdAt: Date;
  storedAt: Date;
  groupId: number;
  userId: number | null;
  /** JSON text. */
  data: string;
}

export interface Selected {
  events: EventRow[];
  /** The page was ended by its limit or its size, so more may follow. */
  isFull: boolean;
}

const directionOf = ({ newestFirst }: Selection): Sql => (newestFirst ? sql`DESC` : sql`ASC`);

function isWanted({ after, through, among, type }: Selection): Sql {
  const where = among
    ? sql`e.position = ANY (${among}::bigint[])`
    : sql`e.position > ${after} AND e.position <= ${through}`;
  return sql`${where} ${type ? sql`AND e.type = ${type}` : noSql}`;
}

export function isVisible(caller: Caller, { groupIds }: Selection, groupId: Sql): Sql {
  const isChosen = groupIds ? sql`${groupId} = ANY (${groupIds}::bigint[])` : sql`${groupId} IS NOT NULL`;
  return sql`${isChosen} AND ${seesGroup(caller, groupId)}`;
}

/**
 * The first positions of one group or member. With a plain `=`, the planner may walk the whole journal in order, hoping
 * to meet them soon. This spelling leaves the column's own index as the only way to that order.
 */
function firstOf(column: Sql, value: Sql, selection: Selection, condition: Sql, limit: Sql): Sql {
  const direction = directionOf(selection);
  return sql`
    SELECT e.position FROM events e WHERE e.${column} = ANY (ARRAY[${value}]) AND ${isWanted(selection)} AND ${condition}
    ORDER BY e.${column} ${direction}, e.position ${direction} LIMIT ${limit}`;
}

/** Merges the groups' events. A few from each show how far the page can reach, and no group is read beyond that. */
function positionsByGroup(caller: Caller, selection: Selection): Sql {
  const [direction, limit] = [directionOf(selection), sql`${selection.limit}::int`];
  const ofGroup = (condition: Sql, most: Sql): Sql => firstOf(sql`group_id`, sql`g.id`, selection, condition, most);
  const isWithinReach = selection.newestFirst
    ? sql`e.position >= coalesce((TABLE reach), 0)`
    : sql`e.position <= coalesce((TABLE reach), ${selection.through})`;
  return sql`
    WITH nearest AS MATERIALIZED (
      SELECT g.id FROM groups g CROSS JOIN LATERAL (${ofGroup(sql`true`, sql`1`)}) e
      WHERE ${isVisible(caller, selection, sql`g.id`)} ORDER BY e.position ${direction} LIMIT ${limit}
    ),
    reach AS MATERIALIZED (
      SELECT e.position FROM nearest g
      CROSS JOIN LATERAL (${ofGroup(sql`true`, sql`(SELECT 1 + 2 * ${limit} / greatest(count(*), 1) FROM nearest)`)}) e
      ORDER BY e.position ${direction} OFFSET ${limit} - 1 LIMIT 1
    )
    SELECT e.position FROM nearest g CROSS JOIN LATERAL (${ofGroup(isWithinReach, limit)}) e
    ORDER BY e.position ${direction} LIMIT ${limit}`;
}

function positions(caller: Caller, selection: Selection): Sql {
  const { userId, groupIds, among, limit } = selection;
  // As a value and not a join, so that the events stay in their index's order.
  const visible = sql`(${isVisible(caller, selection, sql`e.group_id`)}) IS TRUE`;
  if (userId !== undefined) return firstOf(sql`user_id`, sql`${userId}::bigint`, selection, visible, sql`${limit}`);
  if (!among && (groupIds || !seesEveryGroup(caller))) return positionsByGroup(caller, selection);
  return sql`
    SELECT e.position FROM events e WHERE ${isWanted(selection)} AND ${visible}
    ORDER BY e.position ${directionOf(selection)} LIMIT ${limit}`;
}

/** The caller's events, in order. */
export async function selectEvents(db: Queryable, caller: Caller, selection: Selection): Promise<Selected> {
  const order = sql`ORDER BY e.position ${directionOf(selection)}`;
  const events = await db.$queryRaw<(EventRow & { found: number })[]>(sql`
    SELECT position::float8, nonce::float8, type, created_at AS "createdAt", stored_at AS "storedAt",
      group_id::float8 AS "groupId", user_id::float8 AS "userId", data, found::int
    FROM (
      SELECT *, count(*) OVER () AS found, sum(octet_length(data)) OVER (${order}) - octet_length(data) AS bytes_before
      FROM events e WHERE position = ANY (ARRAY(${positions(caller, selection)}))
    ) e WHERE bytes_before < ${PAGE_BYTES} ${order}`);
  return { events, isFull: events.length === selection.limit || events.length < (events[0]?.found ?? 0) };
}
