import { sql } from "@/lib/platform/database";
import { deliveryId } from "@/lib/platform/ids";
import { queryPrepared } from "@/lib/platform/prepared";
import type { Service } from "@/lib/platform/service";
import { hasKeyOf, RETRY } from "@/lib/queue/stage";
import { healthUpdate } from "./health";
import { countOutcomes } from "./metrics";
import type { Outcome } from "./types";

function toRow({ delivery, attempt, next }: Outcome): object {
  return {
    endpoint_serial: delivery.serial,
    position: delivery.position,
    lease: delivery.lease,
    status: next.status,
    retry_in_ms: next.status === "pending" ? next.retryInMs : undefined,
    number: delivery.attemptCount + (attempt ? 1 : 0),
    started_at: attempt?.startedAt.getTime(),
    duration_ms: attempt?.durationMs,
    status_code: attempt?.statusCode,
    error: attempt?.error ?? undefined,
    error_detail: attempt?.errorDetail,
    url: attempt?.url,
    address: attempt?.address,
    request_record: attempt?.requestRecord,
    response_headers: attempt?.responseHeaders,
    response_body: attempt?.responseBody,
  };
}

/** Logs attempts and moves their deliveries on, in one statement. An outcome whose lease has been lost changes nothing. */
export async function recordOutcomes(service: Service, outcomes: Outcome[]): Promise<void> {
  const { pool, scheduler, log } = service;
  const notices = await queryPrepared(
    pool,
    "record",
    sql`
    WITH recorded AS (
      DELETE FROM waiting_deliveries w
      USING json_to_recordset(${JSON.stringify(outcomes.map(toRow))}::json) AS o (
        endpoint_serial int, position bigint, lease bigint, status text, retry_in_ms float8, number int,
        started_at float8, duration_ms int, status_code int, error text, error_detail text, url text, address text,
        request_record text, response_headers text, response_body text
      )
      WHERE ${hasKeyOf(sql`o`)} AND w.lease = o.lease
      RETURNING o.*, w.group_id, w.type, w.size, w.queued_at, w.round_attempts, w.failing_since
    ),
    retried AS (
      INSERT INTO waiting_deliveries (
        endpoint_serial, position, group_id, type, size, queued_at, stage, due_at, attempt_count, round_attempts, failing_since
      )
      SELECT endpoint_serial, position, group_id, type, size, queued_at, ${RETRY}, now() + retry_in_ms * interval '1 ms',
        number, round_attempts + 1, coalesce(failing_since, now())
      FROM recorded WHERE status = 'pending'
    ),
    finished AS (
      INSERT INTO finished_deliveries (endpoint_serial, position, group_id, type, status, attempt_count, finished_at)
      SELECT endpoint_serial, position, group_id, type, status, number, now() FROM recorded WHERE status <> 'pending'
    ),
    logged AS (
      INSERT INTO attempts (
        endpoint_serial, position, number, engine, started_at, duration_ms, status_code, error, error_detail,
        url, address, request_record, response_headers, response_body
      )
      SELECT endpoint_serial, position, number, ${scheduler.engine}, to_timestamp(started_at / 1000), duration_ms,
        status_code, error, error_detail, url, address, request_record, response_headers, response_body
      FROM recorded WHERE started_at IS NOT NULL
    ),
    ${healthUpdate(outcomes, sql`SELECT endpoint_serial FROM recorded`)}
    TABLE noticed`,
  );
  countOutcomes(service, outcomes);
  if (log.isLevelEnabled("debug")) {
    for (const { delivery, attempt, next } of outcomes) {
      const { statusCode, error, durationMs } = attempt ?? {};
      log.debug({ delivery: deliveryId(delivery), statusCode, error, durationMs, ...next }, "Attempt recorded");
    }
  }
  if (notices.length > 0) await scheduler.wakeUpkeep();
}
