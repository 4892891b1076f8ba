import { type Sql, sql } from "@/lib/platform/database";
import type { Outcome } from "./types";

export const FAILURES_TO_DISABLE = 20;
export const HOURS_WITHOUT_SUCCESS_TO_DISABLE = 72;
const FAILING_NOTICE_ATTEMPT = 3;

/** What a batch of outcomes says about one endpoint. All but `succeeded` counts from the batch's last success. */
interface Tally {
  serial: number;
  succeeded: boolean;
  failures: number;
  exhausted: boolean;
  /** When the latest delivery to fail its third attempt first failed. */
  third_failure_since: number | null;
  status_code: number | null;
  error: string | null;
}

function tallyByEndpoint(outcomes: Outcome[]): Tally[] {
  const tallies = new Map<number, Tally>();
  for (const { delivery, attempt, next, isEcho } of outcomes) {
    if (!attempt || isEcho || delivery.groupId === null) continue;
    const { serial } = delivery;
    const ok = attempt.error === null;
    const before = ok ? undefined : tallies.get(serial);
    const isThird = !ok && delivery.roundAttempts + 1 === FAILING_NOTICE_ATTEMPT;
    tallies.set(serial, {
      serial,
      succeeded: ok || (before?.succeeded ?? false),
      failures: ok ? 0 : (before?.failures ?? 0) + 1,
      exhausted: next.status === "failed" || (before?.exhausted ?? false),
      third_failure_since: Math.max(before?.third_failure_since ?? 0, (isThird && delivery.failingSince) || 0) || null,
      status_code: attempt.statusCode,
      error: attempt.error,
    });
  }
  return [...tallies.values()];
}

/**
 * The common table expressions that move endpoints' health on, disable dead ones and write notices, ending in `noticed`.
 * `recorded` gives the endpoints whose outcomes counted, so that a statement which runs twice counts nothing twice.
 */
export function healthUpdate(outcomes: Outcome[], recorded: Sql): Sql {
  return sql`
    streak AS MATERIALIZED (
      SELECT t.serial, t.succeeded, t.third_failure_since, t.status_code, t.error, h.alarm, p.id, p.owner_id, p.status,
        t.failures + CASE WHEN t.succeeded THEN 0 ELSE h.failures END AS failures,
        t.exhausted OR (h.exhausted AND NOT t.succeeded) AS exhausted,
        CASE WHEN t.failures = 0 THEN NULL WHEN t.succeeded THEN now() ELSE coalesce(h.failing_since, now()) END AS failing_since,
        CASE WHEN t.succeeded THEN now() ELSE h.last_success_at END AS last_success_at
      FROM json_to_recordset(${JSON.stringify(tallyByEndpoint(outcomes))}::json) AS t (
        serial int, succeeded boolean, failures int, exhausted boolean, third_failure_since float8, status_code int, error text
      )
      JOIN endpoint_health h ON h.endpoint_serial = t.serial
      JOIN endpoints p ON p.serial = t.serial
      WHERE t.serial IN (${recorded}) AND p.owner_id IS NOT NULL
      -- In order, so that two instances can't deadlock.
      ORDER BY t.serial FOR UPDATE OF h
    ),
    judged AS MATERIALIZED (
      SELECT *, CASE
        WHEN status = 'disabled' THEN NULL
        WHEN succeeded THEN CASE WHEN alarm IS NOT NULL THEN 'endpoint.recovered' END
        WHEN status = 'enabled' AND failures >= ${FAILURES_TO_DISABLE} AND exhausted
          AND (last_success_at > now() - make_interval(hours => ${HOURS_WITHOUT_SUCCESS_TO_DISABLE})) IS NOT TRUE
          THEN 'endpoint.disabled'
        WHEN alarm IS DISTINCT FROM 'endpoint.failing'
          AND to_timestamp(third_failure_since / 1000) > coalesce(last_success_at, '-infinity')
          THEN 'endpoint.failing'
      END AS notice FROM streak
    ),
    health AS (
      UPDATE endpoint_health h SET
        failures = j.failures, exhausted = j.exhausted, failing_since = j.failing_since, last_success_at = j.last_success_at,
        last_attempt_at = now(), last_status_code = j.status_code, last_error = j.error,
        alarm = nullif(coalesce(j.notice, j.alarm), 'endpoint.recovered')
      FROM judged j WHERE h.endpoint_serial = j.serial
    ),
    disabled AS (
      UPDATE endpoints SET status = 'disabled', off_since = now()
      -- The status is checked again on the row as it is now: another instance may have just disabled it.
      WHERE serial = ANY (ARRAY(SELECT serial FROM judged WHERE notice = 'endpoint.disabled')) AND status = 'enabled'
      RETURNING serial
    ),
    noticed AS (
      INSERT INTO notices (owner_id, endpoint_id, kind, status_code, error)
      SELECT owner_id, id, notice, status_code, error FROM judged
      WHERE notice <> 'endpoint.disabled' OR serial IN (TABLE disabled)
      RETURNING id
    )`;
}
