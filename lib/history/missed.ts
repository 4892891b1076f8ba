// Past events that an endpoint would get if they happened now, and that it has no delivery of.
import { type Caller, findOwnEndpoint, seesGroup } from "@/lib/accounts/access";
import { type Queryable, queryOne, type Sql, sql } from "@/lib/platform/database";
import type { Endpoint } from "@/lib/platform/generated/client";
import { parseInput } from "@/lib/platform/input";
import { type JobKind, SLICE_ROWS } from "@/lib/platform/jobs";
import type { Service } from "@/lib/platform/service";
import { RETRY } from "@/lib/queue/stage";
import { type BulkResult, dryRun, resumeAs, startBulk } from "./bulk";
import { period } from "./log-query";
import { findPeriod, opening, type Stretch, within } from "./stretch";

/** Positions that one statement looks through. */
const WINDOW = 4000;
/** With the endpoint's serial, the key of an advisory lock. */
const MISSED_LOCK = 1;

export const missedOptions = period.extend({ dry_run: dryRun });

interface MissedParams {
  ownerId: string;
  endpointId: string;
  low: number;
  high: number;
  retentionMs: number;
}

function windowOf(from: number, high: number): Stretch {
  return opening({ from, to: high, step: 1 }, WINDOW);
}

/**
 * An event that has outlived the retention period, because some endpoint still holds it, may have lost the record of
 * its delivery to this one. So those are left out.
 */
function missedEvents(caller: Caller, endpoint: Endpoint, window: Stretch, retentionMs: number): Sql {
  const { serial, events, allGroups, groupIds } = endpoint;
  const delivered = sql`endpoint_serial = ${serial} AND ${within(window)}`;
  return sql`
    SELECT position, group_id, type, octet_length(data) AS size FROM events e
    WHERE ${within(window)} AND type = ANY (${events}) AND ${seesGroup(caller, sql`e.group_id`)}
      AND ${allGroups ? sql`group_id IS NOT NULL` : sql`group_id = ANY (${groupIds.map(Number)}::bigint[])`}
      AND stored_at > statement_timestamp() - ${retentionMs}::float8 * interval '1 ms'
      AND position NOT IN (
        SELECT position FROM waiting_deliveries WHERE ${delivered}
        UNION ALL SELECT position FROM finished_deliveries WHERE ${delivered}
      )`;
}

async function queueMissed(tx: Queryable, serial: number, missed: Sql): Promise<{ done: number; last: number }> {
  // Two jobs take turns, so that each sees what the other has queued, even once it has been delivered.
  await tx.$executeRaw(sql`SELECT pg_advisory_xact_lock(${MISSED_LOCK}::int, ${serial}::int)`);
  // They wait beside the retries, so that live events don't queue behind them.
  return queryOne(
    tx,
    sql`
    WITH queued AS (
      INSERT INTO waiting_deliveries (endpoint_serial, position, group_id, type, size, stage, due_at, queued_at)
      SELECT ${serial}, *, ${RETRY}, now(), now() FROM (${missed} ORDER BY position LIMIT ${SLICE_ROWS}) m
      RETURNING position
    )
    SELECT count(*)::int AS done, max(position)::float8 AS last FROM queued`,
  );
}

export const sendMissedJob: JobKind<MissedParams> = {
  name: "send_missed",
  async slice(tx, { ownerId, endpointId, low, high, retentionMs }, cursor) {
    const caller = await resumeAs(tx, ownerId);
    const endpoint = await tx.endpoint.findFirst({ where: { id: endpointId, ownerId } });
    if (!caller || !endpoint) return { done: 0, cursor: null };
    const window = windowOf(Number(cursor ?? low), high);
    const { done, last } = await queueMissed(tx, endpoint.serial, missedEvents(caller, endpoint, window, retentionMs));
    const reached = done === SLICE_ROWS ? last : window.to;
    return { done, cursor: reached < high ? String(reached + 1) : null, wake: done > 0 ? [endpoint.serial] : [] };
  },
};

export async function sendMissed(service: Service, caller: Caller, id: string, input: unknown): Promise<BulkResult> {
  const {
    db,
    settings: { retentionMs },
  } = service;
  const endpoint = await findOwnEndpoint(db, caller, id);
  const { dry_run: isDryRun, ...times } = parseInput(missedOptions, input);
  const { low, high } = await findPeriod(db, times);

  // The job is spared the windows at either end in which the count found nothing.
  const params = { ownerId: caller.userId, endpointId: endpoint.id, low: high, high: low, retentionMs };
  let count = 0;
  for (let from = low; from <= high; from += WINDOW) {
    const window = windowOf(from, high);
    const missed = missedEvents(caller, endpoint, window, retentionMs);
    const { found } = await queryOne<{ found: number }>(db, sql`SELECT count(*)::int AS found FROM (${missed}) m`);
    if (found > 0) Object.assign(params, { low: Math.min(params.low, from), high: window.to });
    count += found;
  }
  if (isDryRun) return { count, job_id: null };
  return startBulk(service, caller, sendMissedJob, {
    action: "deliveries.missed_sent",
    endpointId: endpoint.id,
    params,
    count,
  });
}
