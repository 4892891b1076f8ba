// Why an endpoint has no delivery of an event, from how things stood when the event was stored.
import { type Caller, ownEndpoints, seesEveryGroup } from "@/lib/accounts/access";
import type { EventRow } from "@/lib/events/selection";
import { databaseNow, type Sql, sql } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";

export const REASONS = [
  "created_later",
  "group_gained_later",
  "type_not_chosen",
  "group_out_of_scope",
  "not_collecting",
  "pruned",
] as const;
export type Reason = (typeof REASONS)[number];

/**
 * A publish that was already under way when a change committed is stored after the change, yet routed without it.
 * No statement runs for longer than this.
 */
const OVERLAP_MS = 30_000;

/** What publishing looked at, for one endpoint. All but `administered` are null if the endpoint didn't exist. */
interface Standing {
  id: string;
  administered: boolean;
  typeChosen: boolean | null;
  inScope: boolean | null;
  offSince: Date | null;
}

/** Counts only the changes that were made by `madeBy`. */
function standings(caller: Caller, { position, groupId, type }: EventRow, madeBy: Sql): Sql {
  return sql`
    SELECT p.id, v.*, ${seesEveryGroup(caller)}::boolean OR EXISTS (
      SELECT FROM group_tenures WHERE user_id = ${caller.userId} AND group_id = ${groupId} AND after_position < ${position}
        AND began_at <= ${madeBy} AND (through_position IS NULL OR through_position >= ${position})
    ) AS administered
    FROM endpoints p LEFT JOIN LATERAL (
      SELECT ${type}::text = ANY (events) AS "typeChosen", all_groups OR ${groupId}::bigint = ANY (group_ids) AS "inScope",
        off_since AS "offSince"
      FROM endpoint_versions WHERE endpoint_serial = p.serial AND after_position < ${position} AND changed_at <= ${madeBy}
      ORDER BY after_position DESC, id DESC LIMIT 1
    ) v ON true
    WHERE p.owner_id = ${ownEndpoints(caller).ownerId} ORDER BY p.serial DESC`;
}

function obstacle({ administered, typeChosen, inScope, offSince }: Standing, collectingSince: number): Reason | null {
  if (typeChosen === null) return "created_later";
  if (!administered) return "group_gained_later";
  if (!typeChosen) return "type_not_chosen";
  if (!inScope) return "group_out_of_scope";
  return offSince && offSince.getTime() <= collectingSince ? "not_collecting" : null;
}

/** For each of the caller's endpoints, newest first, the reason that holds if it has no delivery of the event. */
export async function reasonsFor(
  { db, settings }: Service,
  caller: Caller,
  event: EventRow,
): Promise<Map<string, Reason>> {
  const storedAt = event.storedAt.getTime();
  const collectingSince = storedAt - settings.retentionMs;
  const atStoring = await db.$queryRaw<Standing[]>(standings(caller, event, sql`'infinity'`));
  const justBefore = await db.$queryRaw<Standing[]>(standings(caller, event, sql`${new Date(storedAt - OVERLAP_MS)}`));
  const mayBePruned = storedAt < (await databaseNow(db)).getTime() - settings.retentionMs;

  /** It should have had a delivery. If that can't have expired, a change overlapped the publish, or the retention has changed. */
  function explainAbsence({ id, offSince }: Standing): Reason {
    if (mayBePruned) return "pruned";
    const earlier = justBefore.find((standing) => standing.id === id);
    return (earlier && obstacle(earlier, collectingSince)) ?? (offSince ? "not_collecting" : "pruned");
  }
  return new Map(
    atStoring.map((standing) => [standing.id, obstacle(standing, collectingSince) ?? explainAbsence(standing)]),
  );
}

/** The chore that forgets what no stored event, and no statistic of the last 30 days, depends on. */
export async function pruneRoutingHistory({ db }: Service): Promise<boolean> {
  const oldestEvent = sql`coalesce((SELECT min(position) FROM events), (SELECT journal_position + 1 FROM installation))`;
  const longAgo = sql`now() - interval '31 days'`;
  await db.$executeRaw(sql`
    WITH ended AS (DELETE FROM group_tenures WHERE ended_at < ${longAgo} AND through_position < ${oldestEvent})
    DELETE FROM endpoint_versions v
    WHERE NOT EXISTS (SELECT FROM endpoints WHERE serial = v.endpoint_serial) OR EXISTS (
      SELECT FROM endpoint_versions later WHERE later.endpoint_serial = v.endpoint_serial AND later.id > v.id
        AND later.after_position < ${oldestEvent} AND later.changed_at < ${longAgo}
    )`);
  return false;
}
