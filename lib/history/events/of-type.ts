// `events` has no index by type, which publishing would pay for. The search index serves instead.
import type { Caller } from "@/lib/accounts/access";
import { journalHead } from "@/lib/events/journal";
import { type EventRow, isVisible, type Selected, type Selection, selectEvents } from "@/lib/events/selection";
import { indexedEvents } from "@/lib/history/event-sources";
import { type Queryable, queryOne, sql } from "@/lib/platform/database";
import { EVENT_TYPES, type EventType } from "@/lib/protocol/events";

const MOST_CANDIDATES = 4000;

/** Whether fewer events have the type than belong to the selection's groups, so that those are the shorter list to read. */
async function isRarerThanGroups(
  db: Queryable,
  caller: Caller,
  selection: Selection,
  type: EventType,
): Promise<boolean> {
  const { isRarer } = await queryOne<{ isRarer: boolean | null }>(
    db,
    sql`
    SELECT sum(counts[${EVENT_TYPES.indexOf(type) + 1}::int]) <= sum((SELECT sum(count) FROM unnest(counts) count))
      FILTER (WHERE ${isVisible(caller, selection, sql`t.group_id`)}) AS "isRarer"
    FROM event_totals t`,
  );
  return isRarer === true;
}

/** `selectEvents`, newest first, by way of the search index where that is quicker. */
export async function selectNewest(db: Queryable, caller: Caller, selection: Selection): Promise<Selected> {
  const { type, userId, limit } = selection;
  if (!type || userId !== undefined || !(await isRarerThanGroups(db, caller, selection, type))) {
    return selectEvents(db, caller, selection);
  }
  const source = indexedEvents(type, null);
  const events: EventRow[] = [];
  let from = Math.min(selection.through, await journalHead(db));
  for (let most = limit; from > selection.after; most = Math.min(most * 4, MOST_CANDIDATES)) {
    const { positions: among, reached } = await source(db, { from, to: selection.after + 1, step: -1 }, most);
    from = reached - 1;
    if (among.length === 0) continue;
    const found = await selectEvents(db, caller, { ...selection, among, limit: limit - events.length });
    events.push(...found.events);
    if (found.isFull) return { events, isFull: true };
  }
  return { events, isFull: false };
}
