import { administers } from "@/lib/accounts/access";
import { type Sql, sql } from "@/lib/platform/database";
import { randomNonce } from "@/lib/platform/ids";
import { queryPrepared } from "@/lib/platform/prepared";
import type { Service } from "@/lib/platform/service";
import { FIRST, inLane, isSigned, LEASED, RETRY } from "@/lib/queue/stage";
import { LEASE_END } from "./leases";
import type { ClaimedDelivery, StoredTarget } from "./types";

/** Across all instances. */
export const MOST_IN_FLIGHT = 64;

export interface Ask {
  serial: number;
  slots: number;
  /** The first delivery is given even if it is larger. */
  bytes: number;
}

export interface Claim {
  target: StoredTarget;
  ownerId: string;
  lease: number;
  /** Oldest first. */
  deliveries: ClaimedDelivery[];
  /** Whether any due delivery was left behind. */
  more: boolean;
  /** Until the rate limit lets another request start. */
  opensInMs: number;
  /** Until the next retry that isn't due yet. */
  retryInMs: number | null;
}

type Item = [
  position: number,
  nonce: number,
  type: string,
  createdAt: number,
  storedAt: number,
  groupId: number | null,
  attemptCount: number,
  roundAttempts: number,
  failingSince: number | null,
  unwanted: boolean,
];

/** One row for each endpoint, with its deliveries packed inside, because the driver's cost is per cell. */
interface Row extends StoredTarget, Pick<Claim, "ownerId" | "more" | "opensInMs" | "retryInMs"> {
  items: string | null;
  /** One line for each item. Stored data has no line breaks, and this spares escaping it a second time. */
  data: string | null;
}

/** One more than can start is read, to learn whether more is waiting. When slots are short, `turn` shares them out. */
function due(stage: Sql, turnsApart: number): Sql {
  return sql`(
    SELECT ctid AS row_id, size, row_number() OVER (ORDER BY due_at, position) * ${turnsApart}::int AS turn
    FROM waiting_deliveries
    WHERE ${inLane(sql`o.serial`, stage)} AND due_at <= now()
    ORDER BY due_at, position LIMIT o.room + 1
  )`;
}

const DUE = sql`${due(LEASED, 0)} UNION ALL ${due(FIRST, 1)} UNION ALL ${due(RETRY, 4)}`;
const OWNER_HAS_GROUP = administers(sql`t.owner_id`, sql`t.role`, sql`w.group_id`);

/** Leases what can start now at each endpoint. Endpoints that are off or deleted are left out of the result. */
export async function claimDue({ pool }: Service, asks: Ask[]): Promise<Claim[]> {
  const lease = randomNonce();
  const rows = await queryPrepared<Row>(
    pool,
    "claim",
    sql`
    WITH open AS MATERIALIZED (
      SELECT p.*, u.role, a.bytes, g.claims, pace.starts_at,
        greatest(0, least(
          -- A chat is only asked whether anything is due; see ./chat/turn.ts.
          CASE WHEN ${isSigned(sql`p.kind`)} THEN a.slots ELSE 0 END,
          ${MOST_IN_FLIGHT} - (
            -- In order, because a bitmap scan would visit each finished lease again until the next vacuum.
            SELECT count(*) FROM (
              SELECT FROM waiting_deliveries WHERE ${inLane(sql`a.serial`, LEASED)} AND due_at > now()
              ORDER BY due_at LIMIT ${MOST_IN_FLIGHT}
            ) live
          ),
          floor(extract(epoch FROM now() - pace.starts_at) * p.rate_limit) + 1
        ))::int AS room
      FROM json_to_recordset(${JSON.stringify(asks)}::json) AS a (serial int, slots int, bytes int)
      JOIN endpoints p USING (serial)
      JOIN users u ON u.id = p.owner_id
      JOIN endpoint_gates g ON g.endpoint_serial = a.serial
      -- A claim that is slightly late keeps its place in the rhythm. A quiet spell earns no burst.
      CROSS JOIN LATERAL (
        SELECT CASE WHEN g.opens_at > now() - interval '50 ms' THEN g.opens_at ELSE now() END AS starts_at
      ) pace
      WHERE p.status = 'enabled'
    ),
    offered AS MATERIALIZED (
      SELECT o.serial, d.* FROM open o CROSS JOIN LATERAL (
        SELECT row_id,
          row_number() OVER queue <= o.room AND sum(size) OVER queue - size < o.bytes AS fits
        FROM (${DUE}) due WINDOW queue AS (ORDER BY turn ROWS UNBOUNDED PRECEDING)
      ) d
    ),
    counted AS (
      SELECT serial, count(*) AS seen, count(*) FILTER (WHERE fits) AS fitting FROM offered GROUP BY serial
    ),
    -- If another instance has claimed since this snapshot, the counts above are stale and nothing is taken.
    won AS MATERIALIZED (
      SELECT o.serial, o.starts_at + make_interval(secs => coalesce(c.fitting / o.rate_limit, 0)) AS opens_at
      FROM open o JOIN counted c USING (serial)
      JOIN endpoint_gates g ON g.endpoint_serial = o.serial AND g.claims = o.claims
      WHERE c.fitting > 0
      FOR UPDATE OF g SKIP LOCKED
    ),
    gated AS (
      UPDATE endpoint_gates g SET claims = g.claims + 1, opens_at = won.opens_at
      FROM won WHERE g.endpoint_serial = won.serial
    ),
    leased AS (
      UPDATE waiting_deliveries SET stage = ${LEASED}, due_at = ${LEASE_END}, lease = ${lease}
      WHERE ctid = ANY (ARRAY(SELECT row_id FROM offered WHERE fits AND serial IN (SELECT serial FROM won)))
        AND due_at <= now()
      RETURNING *
    ),
    -- Materialised, or a plan that expects one endpoint packs them all again for each.
    packed AS MATERIALIZED (
      SELECT t.serial, count(*) AS taken,
        json_agg(json_build_array(
          w.position, e.nonce, w.type, round(date_part('epoch', e.created_at) * 1000),
          round(date_part('epoch', e.stored_at) * 1000), w.group_id, w.attempt_count, w.round_attempts,
          round(date_part('epoch', w.failing_since) * 1000),
          NOT ${OWNER_HAS_GROUP} OR (w.queued_at <= t.backlog_cancelled_at) IS TRUE
        ))::text AS items,
        string_agg(e.data, chr(10)) AS data
      FROM leased w
      JOIN open t ON t.serial = w.endpoint_serial
      CROSS JOIN LATERAL (SELECT nonce, created_at, stored_at, data FROM events WHERE position = w.position LIMIT 1) e
      GROUP BY t.serial
    )
    SELECT o.id, o.serial, o.kind::text, o.url, o.credentials, o.secret, o.owner_id AS "ownerId",
      o.next_secret AS "nextSecret", o.next_secret_at AS "nextSecretAt", k.items, k.data,
      coalesce(c.seen, 0) > coalesce(k.taken, 0) AS more,
      CASE WHEN o.rate_limit IS NULL THEN 0
        ELSE greatest(0, ceil(date_part('epoch', coalesce(won.opens_at, o.starts_at) - now()) * 1000))
      END AS "opensInMs",
      (
        SELECT ceil(date_part('epoch', min(due_at) - now()) * 1000) FROM waiting_deliveries
        WHERE ${inLane(sql`o.serial`, RETRY)} AND due_at > now()
      ) AS "retryInMs"
    FROM open o LEFT JOIN counted c USING (serial) LEFT JOIN won USING (serial) LEFT JOIN packed k USING (serial)
    -- A lease that a database crash forgets is simply taken again, so it isn't worth a disk flush.
    CROSS JOIN set_config('synchronous_commit', 'off', true)`,
  );
  return rows.map((row) => unpack(row, lease));
}

function unpack({ items, data, ownerId, more, opensInMs, retryInMs, ...target }: Row, lease: number): Claim {
  const lines = data?.split("\n") ?? [];
  const deliveries = (JSON.parse(items ?? "[]") as Item[]).map(
    (
      [position, nonce, type, createdAt, storedAt, groupId, attemptCount, roundAttempts, failingSince, unwanted],
      index,
    ) => ({
      serial: target.serial,
      position,
      nonce,
      lease,
      type,
      createdAt: new Date(createdAt),
      storedAt,
      groupId,
      data: lines[index] as string,
      attemptCount,
      roundAttempts,
      failingSince,
      unwanted,
    }),
  );
  deliveries.sort((a, b) => a.position - b.position);
  return { target, ownerId, lease, deliveries, more, opensInMs, retryInMs };
}
