import { z } from "zod";
import { type Caller, seesGroup, visibleGroups } from "@/lib/accounts/access";
import { type Queryable, queryOne, sql } from "@/lib/platform/database";
import { AppError } from "@/lib/platform/errors";
import { oneOf, timeText } from "@/lib/platform/fields";
import { eventId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, encodeCursor, pageQuery } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { serializeEnvelope } from "@/lib/protocol/envelope";
import { EVENT_TYPES } from "@/lib/protocol/events";

/** A page ends early here, since a thousand of the largest events would be 256 MiB. */
const PAGE_BYTES = 8 * 1024 * 1024;

export const journalQuery = pageQuery.extend({
  from: oneOf(["start", "now"]).default("start").describe("Where to begin when there is no cursor."),
});

export const journalPage = z.object({
  data: z.array(
    z
      .object({
        id: z.string(),
        type: z.enum(EVENT_TYPES),
        created_at: timeText,
        group_id: z.int(),
        data: z.looseObject({}),
      })
      .meta({ id: "Event" }),
  ),
  next_cursor: z.string().describe("Never null: keep it, and ask again for what has happened since."),
});

/** The last position read, and how far pruning had got when the reading began. */
const journalCursor = z.tuple([z.int(), z.int()]);

interface Row {
  position: number;
  nonce: number;
  type: string;
  createdAt: Date;
  groupId: number;
  data: string;
}

/** The position of the newest committed event. */
export async function journalHead(db: Queryable): Promise<number> {
  const { head } = await queryOne<{ head: number }>(db, sql`SELECT journal_position::float8 AS head FROM installation`);
  return head;
}

/** Gives JSON text, since parsing events' data would change its numbers. */
export async function readJournal({ db }: Service, caller: Caller, query: unknown): Promise<string> {
  const groups = visibleGroups(caller);
  const { cursor, limit, from } = parseInput(journalQuery, query);

  // Everything up to the head is committed, so a reader may move to it even if none of those events is theirs.
  const head = await journalHead(db);
  const [after = from === "now" ? head : 0, prunedAtStart] = decodeCursor(cursor, journalCursor) ?? [];
  const rows = await db.$queryRaw<(Row & { found: number })[]>(sql`
    SELECT position::float8, nonce::float8, type, created_at AS "createdAt", group_id::float8 AS "groupId", data, found::int
    FROM (
      SELECT *, count(*) OVER () AS found, sum(octet_length(data)) OVER (ORDER BY position) - octet_length(data) AS bytes_before
      FROM (
        SELECT * FROM events e
        WHERE position > ${after} AND position <= ${head} AND group_id IS NOT NULL AND ${seesGroup(caller, sql`e.group_id`)}
        ORDER BY position LIMIT ${limit}
      ) e
    ) e WHERE bytes_before < ${PAGE_BYTES} ORDER BY position`);

  // Checked after the read, so that pruning which ran during it is noticed too.
  const { _max } = await db.group.aggregate({ where: groups, _max: { prunedThrough: true } });
  const pruned = Number(_max.prunedThrough ?? 0);
  if (prunedAtStart !== undefined && pruned > Math.max(after, prunedAtStart)) {
    throw new AppError(
      "cursor_expired",
      text(
        "Events after this cursor have passed their retention period. Start again without a cursor.",
        "Peristiwa selepas kursor ini telah melepasi tempoh simpanannya. Mulakan semula tanpa kursor.",
      ),
    );
  }

  const last = rows.at(-1);
  const isCutShort = last && (rows.length === limit || rows.length < last.found);
  const next = encodeCursor([isCutShort ? last.position : Math.max(head, after), prunedAtStart ?? pruned]);
  const events = rows.map((row) => serializeEnvelope({ ...row, id: eventId(row) }));
  return `{"data":[${events.join(",")}],"next_cursor":"${next}"}`;
}
