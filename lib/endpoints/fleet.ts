import { z } from "zod";
import { type Caller, requireOperator } from "@/lib/accounts/access";
import { originOf } from "@/lib/accounts/audit-log";
import { flag } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { endpointView, presentEndpoint } from "./view";

export const fleetEndpoint = z
  .object({
    ...endpointView.pick({ id: true, kind: true, status: true, collecting: true, health: true }).shape,
    origin: z.string().nullable().describe("The URL without its path, which may hold a token."),
    owner_email: z.string().nullable(),
  })
  .meta({ id: "EndpointHealth" });
export type FleetEndpoint = z.infer<typeof fleetEndpoint>;

export const fleetQuery = pageQuery.extend({ troubled: flag.optional().describe("Only failing and disabled ones.") });

/** The health of every account's endpoints, and nothing of what is sent to them. */
export async function listFleet(service: Service, caller: Caller, query: unknown): Promise<Page<FleetEndpoint>> {
  requireOperator(caller);
  const { cursor, limit, troubled } = parseInput(fleetQuery, query);
  const endpoints = await service.db.endpoint.findMany({
    where: {
      ownerId: { not: null },
      serial: { lt: decodeCursor(cursor, z.tuple([z.int32()]))?.[0] },
      OR: troubled ? [{ status: "disabled" }, { health: { failures: { gt: 0 } } }] : undefined,
    },
    include: { health: true, owner: { select: { email: true } } },
    orderBy: { serial: "desc" },
    take: limit + 1,
  });
  return toPage(
    endpoints,
    limit,
    (endpoint) => {
      const { id, kind, status, collecting, health, url } = presentEndpoint(service, endpoint);
      const owner = endpoint.owner?.email ?? null;
      return { id, kind, status, collecting, health, origin: url && originOf(url), owner_email: owner };
    },
    ({ serial }) => [serial],
  );
}
