import { z } from "zod";
import type { Caller } from "@/lib/accounts/access";
import { audit } from "@/lib/accounts/audit";
import { databaseNow } from "@/lib/platform/database";
import { oneOf } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import { followJob, startJob } from "@/lib/platform/jobs";
import type { Service } from "@/lib/platform/service";
import { cancelWaitingJob, sendBacklogJob } from "@/lib/queue/backlog-jobs";
import { withOwnEndpoint } from "./lock";
import { type EndpointView, getEndpoint } from "./view";

export const enableOptions = z.strictObject({
  backlog: oneOf(["send", "cancel"]).nullish().describe("What becomes of the held deliveries; `send` unless told."),
});

/** Writes one row: a delivery is held because its endpoint is off, not by a mark of its own. */
export function pauseEndpoint(service: Service, caller: Caller, id: string): Promise<EndpointView> {
  return withOwnEndpoint(service, caller, id, async (tx, endpoint) => {
    if (endpoint.status !== "paused") {
      const offSince = endpoint.offSince ?? (await databaseNow(tx));
      await tx.endpoint.update({ where: { id: endpoint.id }, data: { status: "paused", offSince } });
      await audit(tx, caller, "endpoint.paused", endpoint.id, { url: endpoint.url });
    }
    return getEndpoint(service, caller, id, tx);
  });
}

export async function enableEndpoint(
  service: Service,
  caller: Caller,
  id: string,
  input: unknown,
): Promise<EndpointView> {
  const progress = await withOwnEndpoint(service, caller, id, async (tx, { id, serial, status, url }) => {
    const backlog = parseInput(enableOptions, input).backlog ?? "send";
    const health = { endpointSerial: serial };
    const { failingSince } = await tx.endpointHealth.findUniqueOrThrow({ where: health });
    if (status === "enabled") return undefined;
    const now = await databaseNow(tx);
    await tx.endpointHealth.update({ where: health, data: { failures: 0, exhausted: false, failingSince: null } });
    await tx.endpoint.update({
      where: { id },
      data: { status: "enabled", offSince: null, backlogCancelledAt: backlog === "cancel" ? now : undefined },
    });
    await audit(tx, caller, "endpoint.enabled", id, { url, backlog });
    const [ownerId, params] = [caller.userId, { serial, before: now.toISOString() }];
    return backlog === "cancel"
      ? { ...(await startJob(tx, cancelWaitingJob, { ownerId, params })), wake: [serial] }
      : startJob(tx, sendBacklogJob, {
          ownerId,
          params: { ...params, outageStart: failingSince?.toISOString() ?? null },
        });
  });
  if (progress) await followJob(service, progress);
  return getEndpoint(service, caller, id);
}
