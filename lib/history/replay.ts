import { z } from "zod";
import { type Caller, findOwnEndpoint } from "@/lib/accounts/access";
import { audit } from "@/lib/accounts/audit";
import { callerOf } from "@/lib/accounts/authenticate";
import { databaseNow, queryOne, sql } from "@/lib/platform/database";
import { flag } from "@/lib/platform/fields";
import { deliveryId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { followJob, type JobKind, SLICE_ROWS, startJob } from "@/lib/platform/jobs";
import type { Service } from "@/lib/platform/service";
import { type DeliveryRef, makeDue } from "@/lib/queue/deliveries";
import { findOwnDelivery } from "./deliveries";
import { LOG, logCondition, logFilters } from "./log-query";

export const replayed = z.object({ id: z.string(), status: z.enum(["pending", "held"]) });

export async function replayDelivery(service: Service, caller: Caller, id: string): Promise<z.infer<typeof replayed>> {
  const { delivery, endpoint } = await service.db.$transaction(async (tx) => {
    const delivery = await findOwnDelivery(tx, caller, id);
    await makeDue(tx, [delivery]);
    await audit(tx, caller, "delivery.replayed", deliveryId(delivery));
    return { delivery, endpoint: await findOwnEndpoint(tx, caller, delivery.endpoint_id) };
  });
  await service.scheduler.wake([delivery.serial]);
  return { id: deliveryId(delivery), status: endpoint.status === "enabled" ? "pending" : "held" };
}

export const replayOptions = logFilters.omit({ endpoint_id: true }).extend({
  dry_run: flag.nullish().describe("Only count."),
});

export const replayedMany = z.object({ count: z.int() });

/** Walks the log oldest first. What is stored or finishes after `before` wasn't counted, so it is left alone. */
export const replayJob: JobKind<{ ownerId: string; filters: unknown; before: string }> = {
  name: "replay",
  async slice(tx, { ownerId, filters, before }, cursor) {
    const { endpoint_id: endpointId } = filters as { endpoint_id: string };
    const endpoint = await tx.endpoint.findFirst({ where: { id: endpointId, ownerId }, include: { owner: true } });
    if (!endpoint?.owner) return { done: 0, cursor: null };
    const chosen = await tx.$queryRaw<DeliveryRef[]>(sql`
      SELECT p.serial, d.position::float8 FROM ${LOG}
      WHERE ${await logCondition(tx, callerOf(endpoint.owner), logFilters.parse(filters))}
        AND d.position > ${cursor ?? 0}::bigint AND coalesce(d.finished_at, e.stored_at) <= ${before}::timestamptz
      ORDER BY d.position LIMIT ${SLICE_ROWS}`);
    await makeDue(tx, chosen);
    const next = chosen.length === SLICE_ROWS ? String(chosen.at(-1)?.position) : null;
    return { done: chosen.length, cursor: next, wake: [endpoint.serial] };
  },
};

export async function replayEndpoint(
  service: Service,
  caller: Caller,
  id: string,
  input: unknown,
): Promise<z.infer<typeof replayedMany>> {
  const endpoint = await findOwnEndpoint(service.db, caller, id);
  const { dry_run: dryRun, ...given } = parseInput(replayOptions, input);
  const filters = { ...given, status: given.status ?? "failed", endpoint_id: endpoint.id };
  const before = (await databaseNow(service.db)).toISOString();
  const { count } = await queryOne<{ count: number }>(
    service.db,
    sql`SELECT count(*)::int FROM ${LOG} WHERE ${await logCondition(service.db, caller, filters)}`,
  );
  if (dryRun || count === 0) return { count };
  const progress = await service.db.$transaction(async (tx) => {
    await audit(tx, caller, "deliveries.replayed", endpoint.id, { url: endpoint.url, count });
    return startJob(tx, replayJob, {
      ownerId: caller.userId,
      params: { ownerId: caller.userId, filters, before },
      total: count,
    });
  });
  await followJob(service, progress);
  return { count };
}
