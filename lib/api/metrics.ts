import { Gauge } from "prom-client";
import { type Caller, requireOperator } from "@/lib/accounts/access";
import { findDueEndpoints } from "@/lib/delivery/due";
import { deliveryMetrics } from "@/lib/delivery/metrics";
import { queryOne, sql } from "@/lib/platform/database";
import { perService, type Service } from "@/lib/platform/service";

/** These describe the database, so every instance reports the same values. */
const queueGauges = perService("queue gauges", (service) => {
  const registers = [deliveryMetrics(service).registry];
  return {
    backlog: new Gauge({
      name: "telm_backlog",
      help: "Deliveries that are waiting.",
      labelNames: ["status"],
      registers,
    }),
    oldestDue: new Gauge({
      name: "telm_oldest_due_age_seconds",
      help: "How long the most overdue delivery has been due.",
      registers,
    }),
  };
});

export async function renderMetrics(service: Service, caller: Caller): Promise<Response> {
  requireOperator(caller);
  const { backlog, oldestDue } = queueGauges(service);
  const counts = await queryOne<{ pending: number; held: number }>(
    service.db,
    sql`
      SELECT count(*) FILTER (WHERE p.status = 'enabled')::int AS pending, count(*) FILTER (WHERE p.status <> 'enabled')::int AS held
      FROM waiting_deliveries w JOIN endpoints p ON p.serial = w.endpoint_serial WHERE p.owner_id IS NOT NULL`,
  );
  for (const [status, count] of Object.entries(counts)) backlog.set({ status }, count);
  const overdue = await findDueEndpoints(service.db, 0);
  oldestDue.set(overdue.reduce((oldest, { inMs }) => Math.max(oldest, -inMs / 1000), 0));
  const { registry } = deliveryMetrics(service);
  return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
}
