import { adminsOf } from "@/lib/accounts/access";
import { sql } from "@/lib/platform/database";
import { eventId, randomNonce } from "@/lib/platform/ids";
import { queryPrepared } from "@/lib/platform/prepared";
import type { Service } from "@/lib/platform/service";
import { FIRST } from "@/lib/queue/stage";
import type { Draft } from "./draft";

export interface Inserted {
  ids: string[];
  /** The endpoints that now have deliveries due. */
  serials: number[];
}

const GROUP_ADMINS = adminsOf(sql`k.group_id`);

/** Stores events with their deliveries in one statement, so they commit together. */
export async function insertEvents({ pool, settings: { retentionMs } }: Service, drafts: Draft[]): Promise<Inserted> {
  const rows = drafts.map(({ type, groupId, userId, createdAt, idempotencyKey }) => ({
    nonce: randomNonce(),
    type,
    group_id: groupId,
    user_id: Number.isSafeInteger(Number(userId)) ? Number(userId) : undefined,
    created_at: createdAt ?? undefined,
    idempotency_key: idempotencyKey ?? undefined,
  }));
  const [counter] = await queryPrepared(
    pool,
    "publish",
    sql`
    -- This row stays locked until the commit, so positions become visible in order and the journal has no late arrivals.
    WITH counter AS (
      UPDATE installation SET journal_position = journal_position + ${rows.length}
      RETURNING journal_position - ${rows.length} AS base, date_trunc('milliseconds', clock_timestamp()) AS stored_at
    ),
    stored AS (
      INSERT INTO events (position, nonce, type, group_id, user_id, created_at, stored_at, idempotency_key, data)
      SELECT base + place, nonce, type, group_id, user_id, coalesce(created_at, stored_at), stored_at, idempotency_key, data
      FROM counter, ROWS FROM (
        json_to_recordset(${JSON.stringify(rows)}::json)
          AS (nonce bigint, type text, group_id bigint, user_id bigint, created_at timestamptz, idempotency_key text),
        -- As lines, which spares escaping and unescaping the bulk of the request.
        string_to_table(${drafts.map(({ data }) => data).join("\n")}, chr(10))
      ) WITH ORDINALITY AS draft (nonce, type, group_id, user_id, created_at, idempotency_key, data, place)
      RETURNING position, type, group_id, stored_at, octet_length(data) AS size
    ),
    kinds AS MATERIALIZED (
      SELECT group_id, type, min(stored_at) AS stored_at, array_agg(position) AS positions, array_agg(size) AS sizes
      FROM stored GROUP BY group_id, type
    ),
    registered AS (
      INSERT INTO groups (id) SELECT DISTINCT group_id FROM kinds ON CONFLICT DO NOTHING
    ),
    matched AS MATERIALIZED (
      SELECT k.*, p.serial, p.status FROM kinds k
      CROSS JOIN LATERAL (${GROUP_ADMINS}) admin
      JOIN endpoints p ON p.owner_id = admin.user_id
      WHERE k.type = ANY (p.events) AND (p.all_groups OR k.group_id = ANY (p.group_ids))
        AND (p.off_since IS NULL OR p.off_since > now() - ${retentionMs}::float8 * interval '1 ms')
    ),
    queued AS (
      INSERT INTO waiting_deliveries (endpoint_serial, position, group_id, type, size, stage, due_at, queued_at)
      SELECT serial, position, group_id, type, size, ${FIRST}, stored_at, stored_at
      FROM matched, unnest(positions, sizes) AS event (position, size)
    )
    SELECT base::float8, ARRAY(SELECT DISTINCT serial FROM matched WHERE status = 'enabled') AS serials FROM counter`,
  );
  const { base, serials } = counter as { base: number; serials: number[] };
  return { ids: rows.map(({ nonce }, index) => eventId({ nonce, position: base + index + 1 })), serials };
}
