import { type Queryable, type Sql, sql } from "@/lib/platform/database";
import { type JobKind, SLICE_ROWS } from "@/lib/platform/jobs";
import { cancel, type DeliveryRef, makeDue } from "./deliveries";

interface Walked {
  chosen: DeliveryRef[];
  cursor: string | null;
}

/** Reads a slice of positions in order. `wanted` is a column, not a filter, so that a slice's work is bounded. */
async function walk(tx: Queryable, serial: number, positions: Sql): Promise<Walked> {
  const rows = await tx.$queryRaw<{ position: number; wanted: boolean }[]>(
    sql`SELECT s.position::float8, s.wanted FROM (${positions}) s ORDER BY s.position LIMIT ${SLICE_ROWS}`,
  );
  return {
    chosen: rows.filter(({ wanted }) => wanted).map(({ position }) => ({ serial, position })),
    cursor: rows.length === SLICE_ROWS ? String(rows.at(-1)?.position) : null,
  };
}

/** Cancels what was waiting at one endpoint before a moment, in one group or in all. */
export const cancelWaitingJob: JobKind<{ serial: number; before: string; groupId?: number }> = {
  name: "cancel_waiting",
  async slice(tx, { serial, before, groupId = null }, cursor) {
    const walked = await walk(
      tx,
      serial,
      sql`
        SELECT position, queued_at <= ${before}::timestamptz AND (${groupId}::bigint IS NULL OR group_id = ${groupId}) AS wanted
        FROM waiting_deliveries WHERE endpoint_serial = ${serial} AND position > ${cursor ?? 0}::bigint`,
    );
    return { done: await cancel(tx, walked.chosen), cursor: walked.cursor };
  },
};

/** Deliveries that used all their attempts since an outage began. */
export function failedSince(serial: number, outageStart: string | Date | null): Sql {
  return sql`
    SELECT position FROM finished_deliveries
    WHERE endpoint_serial = ${serial} AND status = 'failed' AND group_id IS NOT NULL
      AND finished_at >= ${outageStart}::timestamptz`;
}

/** After enabling: held retries go now, with what failed in the outage, all in their events' order. */
export const sendBacklogJob: JobKind<{ serial: number; before: string; outageStart: string | null }> = {
  name: "send_backlog",
  async slice(tx, { serial, before, outageStart }, cursor) {
    const walked = await walk(
      tx,
      serial,
      sql`
        SELECT * FROM (
          SELECT position, attempt_count > 0 AND queued_at <= ${before}::timestamptz AS wanted
          FROM waiting_deliveries WHERE endpoint_serial = ${serial}
          UNION ALL
          SELECT position, true FROM (${failedSince(serial, outageStart)} AND finished_at <= ${before}::timestamptz) f
        ) backlog WHERE position > ${cursor ?? 0}::bigint`,
    );
    await makeDue(tx, walked.chosen, { byAge: true });
    return { done: walked.chosen.length, cursor: walked.cursor, wake: [serial] };
  },
};
