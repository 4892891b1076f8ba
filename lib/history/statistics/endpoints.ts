import { z } from "zod";
import { type Caller, ownEndpoints } from "@/lib/accounts/access";
import { sql } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";
import { visibleAttemptCounts } from "./attempt-counts";
import { FAILED_BIN } from "./bins";
import { windowOf } from "./ranges";
import { catchUp } from "./roll-up";

const hourly = z.array(z.int()).describe("Attempts in each of the last 24 hours, oldest first. The last is under way.");

export const endpointStatistics = z.object({
  data: z.array(z.object({ endpoint_id: z.string(), succeeded: hourly, failed: hourly })),
});
export type EndpointStatistics = z.infer<typeof endpointStatistics>;

export async function getEndpointStatistics(service: Service, caller: Caller): Promise<EndpointStatistics> {
  const own = ownEndpoints(caller);
  const window = windowOf("24h", await catchUp(service));
  const endpoints = await service.db.endpoint.findMany({
    where: own,
    select: { id: true },
    orderBy: { serial: "desc" },
  });
  const rows = await service.db.$queryRaw<{ id: string; bucket: number; failed: boolean; count: number }[]>(sql`
    SELECT endpoint_id AS id, bucket, bin = ${FAILED_BIN} AS failed, sum(count)::float8 AS count
    FROM ${visibleAttemptCounts(caller, window)} c GROUP BY 1, 2, 3`);
  const zeros = (): number[] => Array(window.buckets).fill(0);
  const series = new Map(endpoints.map(({ id }) => [id, { endpoint_id: id, succeeded: zeros(), failed: zeros() }]));
  for (const { id, bucket, failed, count } of rows) {
    const counts = series.get(id)?.[failed ? "failed" : "succeeded"];
    if (counts) counts[bucket] = count;
  }
  return { data: [...series.values()] };
}
