import { z } from "zod";
import { type Caller, visibleGroups } from "@/lib/accounts/access";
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
import { type EventRow, selectEvents } from "./selection";

export const journalQuery = pageQuery.extend({
  from: oneOf(["start", "now"]).default("start").describe("Where to begin when there is no cursor."),
});

export const journalEvent = z
  .object({
    id: z.string(),
    type: z.enum(EVENT_TYPES),
    created_at: timeText,
    group_id: z.int(),
    data: z.looseObject({}),
  })
  .meta({ id: "Event" });

export const journalPage = z.object({
  data: z.array(journalEvent),
  next_cursor: z.string().describe("Never null: keep it, and ask again for what has happened since."),
});

/** The last position read, and how far pruning had got when the reading began. */
const journalCursor = z.tuple([z.int(), z.int()]);

/** The position of the newest committed event. */
export async function journalHead(db: Queryable): Promise<number> {
  const { head } = await queryOne<{ head: number }>(db, sql`SELECT journal_position::float8 AS head FROM installation`);
  return head;
}

export function serializeEvent(event: EventRow): string {
  return serializeEnvelope({ ...event, id: eventId(event) });
}

/** Gives JSON text, since parsing events' data would change its numbers. */
export async function readJournal({ db }: Service, caller: Caller, query: unknown): Promise<string> {
  const groups = visibleGroups(caller);
  const { cursor, limit, from } = parseInput(journalQuery, query);

  // Everything up to the head is committed, so a reader may move to it even if none of those events is theirs.
  const head = await journalHead(db);
  const [after = from === "now" ? head : 0, prunedAtStart] = decodeCursor(cursor, journalCursor) ?? [];
  const { events, isFull } = await selectEvents(db, caller, { after, through: head, newestFirst: false, limit });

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

  const last = isFull ? events.at(-1) : undefined;
  const next = encodeCursor([last?.position ?? Math.max(head, after), prunedAtStart ?? pruned]);
  return `{"data":[${events.map(serializeEvent).join(",")}],"next_cursor":"${next}"}`;
}
