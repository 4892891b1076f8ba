import { z } from "zod";
import { type Caller, findOwnEndpoint } from "@/lib/accounts/access";
import { queryOne, type Sql, sql } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";
import { failedSince } from "@/lib/queue/backlog-jobs";

/** Counting stops here, so that a million held deliveries take no longer to count than this many. */
const MOST_COUNTED = 50_000;

const tally = z.object({ count: z.int(), exact: z.boolean().describe("False when there are more than `count`.") });

export const backlog = z.object({
  held: tally,
  failed: tally.describe("Deliveries that used all their attempts during the outage."),
});
export type Backlog = z.infer<typeof backlog>;

/** What enabling the endpoint would send. */
export async function countBacklog({ db }: Service, caller: Caller, id: string): Promise<Backlog> {
  const { serial, status } = await findOwnEndpoint(db, caller, id);
  const { failingSince } = await db.endpointHealth.findUniqueOrThrow({ where: { endpointSerial: serial } });
  const countRows = async (rows: Sql): Promise<Backlog["held"]> => {
    if (status === "enabled") return { count: 0, exact: true };
    const { count } = await queryOne<{ count: number }>(
      db,
      sql`SELECT count(*)::int FROM (${rows} LIMIT ${MOST_COUNTED + 1}) counted`,
    );
    return { count: Math.min(count, MOST_COUNTED), exact: count <= MOST_COUNTED };
  };
  return {
    held: await countRows(sql`SELECT FROM waiting_deliveries WHERE endpoint_serial = ${serial}`),
    failed: await countRows(failedSince(serial, failingSince)),
  };
}
