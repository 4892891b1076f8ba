import { z } from "zod";
import { type Caller, ownEndpoints, seesGroup, visibleGroups } from "@/lib/accounts/access";
import { adviceFields, adviceFor } from "@/lib/delivery/advice";
import { type EndpointView, presentEndpoint } from "@/lib/endpoints/view";
import { type Queryable, sql } from "@/lib/platform/database";
import { timeText } from "@/lib/platform/fields";
import type { Service } from "@/lib/platform/service";

/** One or two failures in a row are ordinary, and retries deal with them. */
const FAILURES_WORTH_ATTENTION = 3;
const MOST_FAILED_COUNTED = 50;

/** The most urgent first. */
const CONCERNS = ["not_collecting", "disabled", "failing", "failed_deliveries", "paused"] as const;

const concern = z.object({
  kind: z.enum(CONCERNS),
  endpoint_id: z.string(),
  since: timeText.nullable().describe("When it went off, or began to fail."),
  consecutive_failures: z.int(),
  failed_deliveries: z
    .int()
    .describe(
      `That used all their attempts in the last 24 hours, among its newest ${MOST_FAILED_COUNTED} failed ones.`,
    ),
  more_failed: z.boolean().describe("Whether there may be more than that."),
  ...adviceFields,
});
export type Concern = z.infer<typeof concern>;

export const attention = z
  .object({
    data: z.array(concern).describe("At most one for each endpoint, the most urgent first."),
    first_steps: z.object({
      group: z.boolean().describe("You have a group."),
      endpoint: z.boolean().describe("You have an endpoint."),
      ping: z.boolean().describe("A receiver has accepted a ping or a sample, or an event has made that moot."),
      event: z.boolean().describe("A receiver has accepted an event."),
    }),
  })
  .meta({ id: "Attention" });
export type Attention = z.infer<typeof attention>;

function kindOf({ status, collecting, health }: EndpointView, failedDeliveries: number): Concern["kind"] | undefined {
  if (!collecting) return "not_collecting";
  if (status !== "enabled") return status;
  if (health.consecutive_failures >= FAILURES_WORTH_ATTENTION) return "failing";
  return failedDeliveries > 0 ? "failed_deliveries" : undefined;
}

async function countFailedLately(db: Queryable, caller: Caller): Promise<Map<string, number>> {
  const rows = await db.$queryRaw<{ id: string; count: number }[]>(sql`
    SELECT p.id, count(*)::int FROM endpoints p CROSS JOIN LATERAL (
      SELECT group_id, finished_at FROM finished_deliveries
      WHERE endpoint_serial = ANY (ARRAY[p.serial]) AND status = 'failed'
      ORDER BY endpoint_serial DESC, position DESC LIMIT ${MOST_FAILED_COUNTED}
    ) d
    WHERE p.owner_id = ${ownEndpoints(caller).ownerId} AND d.finished_at > now() - interval '24 hours'
      AND d.group_id IS NOT NULL AND ${seesGroup(caller, sql`d.group_id`)}
    GROUP BY p.id`);
  return new Map(rows.map(({ id, count }) => [id, count]));
}

/** Tests are the events with no group, and few, whereas the endpoints may have any number of failed deliveries. */
async function hasPassedTest(db: Queryable, serials: number[]): Promise<boolean> {
  const rows = await db.$queryRaw<unknown[]>(sql`
    SELECT 1 AS found FROM events e CROSS JOIN LATERAL (
      SELECT FROM finished_deliveries
      WHERE position = e.position AND endpoint_serial = ANY (${serials}::int[]) AND status = 'succeeded' LIMIT 1
    ) d
    WHERE e.group_id IS NULL LIMIT 1`);
  return rows.length > 0;
}

export async function getAttention(service: Service, caller: Caller): Promise<Attention> {
  const { db } = service;
  const endpoints = await db.endpoint.findMany({
    where: ownEndpoints(caller),
    include: { health: true },
    orderBy: { serial: "desc" },
  });
  const failed = await countFailedLately(db, caller);
  const concerns = endpoints.flatMap((row): Concern[] => {
    const endpoint = presentEndpoint(service, row);
    const count = failed.get(endpoint.id) ?? 0;
    const kind = kindOf(endpoint, count);
    if (!kind) return [];
    const { failing_since: failingSince, consecutive_failures: failures, last_error: error } = endpoint.health;
    return [
      {
        kind,
        endpoint_id: endpoint.id,
        since: endpoint.off_since ?? failingSince,
        consecutive_failures: failures,
        failed_deliveries: count,
        more_failed: count === MOST_FAILED_COUNTED,
        ...adviceFor(error, caller.locale),
      },
    ];
  });
  const event = endpoints.some(({ health }) => health?.lastSuccessAt);
  const serials = endpoints.map(({ serial }) => serial);
  return {
    data: concerns.toSorted((a, b) => CONCERNS.indexOf(a.kind) - CONCERNS.indexOf(b.kind)),
    first_steps: {
      group: (await db.group.findFirst({ where: visibleGroups(caller) })) !== null,
      endpoint: endpoints.length > 0,
      ping: event || (await hasPassedTest(db, serials)),
      event,
    },
  };
}
