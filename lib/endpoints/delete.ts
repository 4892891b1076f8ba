import type { Caller } from "@/lib/accounts/access";
import { audit } from "@/lib/accounts/audit";
import { sql } from "@/lib/platform/database";
import { SLICE_ROWS } from "@/lib/platform/jobs";
import type { Service } from "@/lib/platform/service";
import { ALL_DELIVERIES } from "@/lib/queue/deliveries";
import { withOwnEndpoint } from "./lock";

/** With no owner, an endpoint is seen by nobody and sent nothing. Its rows go later, in slices. */
export async function deleteEndpoint(service: Service, caller: Caller, id: string): Promise<void> {
  await withOwnEndpoint(service, caller, id, async (tx, endpoint) => {
    await tx.endpoint.update({ where: { id: endpoint.id }, data: { ownerId: null, notices: { deleteMany: {} } } });
    await audit(tx, caller, "endpoint.deleted", endpoint.id, { url: endpoint.url });
  });
  await service.scheduler.wakeUpkeep();
}

/** Removes one slice of what deleted endpoints left, and says whether more may remain. */
export async function purgeDeletedEndpoints({ db }: Service): Promise<boolean> {
  const purged = await db.$executeRaw(sql`
    WITH doomed AS (
      SELECT d.* FROM endpoints p CROSS JOIN LATERAL (
        SELECT endpoint_serial, position FROM ${ALL_DELIVERIES} d WHERE d.endpoint_serial = p.serial LIMIT ${SLICE_ROWS}
      ) d
      WHERE p.owner_id IS NULL LIMIT ${SLICE_ROWS}
    ),
    waiting AS (DELETE FROM waiting_deliveries WHERE (endpoint_serial, position) IN (TABLE doomed)),
    finished AS (DELETE FROM finished_deliveries WHERE (endpoint_serial, position) IN (TABLE doomed)),
    attempted AS (DELETE FROM attempts WHERE (endpoint_serial, position) IN (TABLE doomed))
    SELECT FROM doomed`);
  if (purged > 0) return true;
  // A publish that began before the deletion may still add deliveries, so the row outlasts its secrets by a while.
  await db.endpoint.deleteMany({
    where: { ownerId: null, secret: "", updatedAt: { lt: new Date(Date.now() - 600_000) } },
  });
  await db.endpoint.updateMany({
    where: { ownerId: null, secret: { not: "" } },
    data: { secret: "", nextSecret: null, credentials: null },
  });
  return false;
}
