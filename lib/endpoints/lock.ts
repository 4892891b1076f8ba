import { type Caller, findOwnEndpoint } from "@/lib/accounts/access";
import { type Queryable, sql } from "@/lib/platform/database";
import type { Endpoint } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";

/** Runs a change to one of the caller's endpoints, with nobody else changing it meanwhile. */
export function withOwnEndpoint<Result>(
  { db }: Service,
  caller: Caller,
  id: string,
  change: (tx: Queryable, endpoint: Endpoint) => Promise<Result>,
): Promise<Result> {
  return db.$transaction(async (tx) => {
    const { serial } = await findOwnEndpoint(tx, caller, id);
    // The health row is the lock because recording takes it before it disables an endpoint.
    await tx.$executeRaw(sql`SELECT FROM endpoint_health WHERE endpoint_serial = ${serial} FOR UPDATE`);
    return change(tx, await findOwnEndpoint(tx, caller, id));
  });
}
