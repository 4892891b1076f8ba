import { z } from "zod";
import { type Caller, ownEndpoints } from "@/lib/accounts/access";
import { type Queryable, queryOne, sql } from "@/lib/platform/database";
import { deliveryId, type EventKey } from "@/lib/platform/ids";

/** A delivery's status, with `pending` told apart by whether it has been tried. */
export const DELIVERY_OUTCOMES = ["delivered", "queued", "retrying", "held", "failed", "cancelled"] as const;

export const eventDelivery = z.object({
  id: z.string(),
  endpoint_id: z.string(),
  outcome: z.enum(DELIVERY_OUTCOMES),
  attempt_count: z.int(),
});
export type EventDelivery = z.infer<typeof eventDelivery>;

type Row = [position: number, serial: number, endpointId: string, outcome: EventDelivery["outcome"], attempts: number];

/** The deliveries of these events to the caller's endpoints, by the events' positions. The caller must see the events. */
export async function deliveriesOf(
  db: Queryable,
  caller: Caller,
  events: EventKey[],
): Promise<Map<number, EventDelivery[]>> {
  const positions = events.map(({ position }) => position);
  // As one JSON value, which is read far quicker than thousands of rows.
  const { rows } = await queryOne<{ rows: Row[] | null }>(
    db,
    sql`
    WITH own AS MATERIALIZED (SELECT serial, id, status FROM endpoints WHERE owner_id = ${ownEndpoints(caller).ownerId})
    SELECT json_agg(json_build_array(position, p.serial, p.id, outcome, attempt_count) ORDER BY p.serial DESC) AS rows
    FROM own p CROSS JOIN LATERAL (
      SELECT position, attempt_count, CASE status WHEN 'succeeded' THEN 'delivered' ELSE status END AS outcome
      FROM finished_deliveries WHERE endpoint_serial = p.serial AND position = ANY (${positions}::bigint[])
      UNION ALL
      SELECT position, attempt_count,
        CASE WHEN p.status <> 'enabled' THEN 'held' WHEN round_attempts > 0 THEN 'retrying' ELSE 'queued' END
      FROM waiting_deliveries WHERE endpoint_serial = p.serial AND position = ANY (${positions}::bigint[])
      OFFSET 0
    ) d`,
  );
  const nonces = new Map(events.map(({ position, nonce }) => [position, nonce]));
  const found = new Map(positions.map((position): [number, EventDelivery[]] => [position, []]));
  for (const [position, serial, endpointId, outcome, attempts] of rows ?? []) {
    const id = deliveryId({ position, serial, nonce: nonces.get(position) as number });
    found.get(position)?.push({ id, endpoint_id: endpointId, outcome, attempt_count: attempts });
  }
  return found;
}
