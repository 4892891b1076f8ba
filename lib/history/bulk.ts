// What bulk replay and sending missed events share: a count first, then a job whose progress can be read.
import { z } from "zod";
import { type Caller, findOwnEndpoint, ownEndpoints } from "@/lib/accounts/access";
import { type AuditAction, audit } from "@/lib/accounts/audit";
import { callerOf } from "@/lib/accounts/authenticate";
import type { Queryable } from "@/lib/platform/database";
import { notFound } from "@/lib/platform/errors";
import { flag, timeText } from "@/lib/platform/fields";
import { cleanId } from "@/lib/platform/ids";
import { followJob, type JobKind, startJob } from "@/lib/platform/jobs";
import type { Service } from "@/lib/platform/service";
import { holdOffPruning } from "./retention";

export const dryRun = flag.nullish().describe("Only count.");

export const bulkResult = z.object({
  count: z.int(),
  job_id: z.string().nullable().describe("For `GET /jobs/{id}`. Null after a dry run, or if there is nothing to do."),
});
export type BulkResult = z.infer<typeof bulkResult>;

export const jobView = z
  .object({
    id: z.string(),
    total: z.int().describe("The count when it started."),
    queued: z.int().describe("Put in the queue so far. The log says which have been delivered."),
    created_at: timeText,
    finished_at: timeText.nullable(),
  })
  .meta({ id: "Job" });
export type JobView = z.infer<typeof jobView>;

interface Bulk<Params> {
  action: AuditAction;
  endpointId?: string | null;
  params: Params;
  count: number;
}

export async function startBulk<Params>(
  service: Service,
  caller: Caller,
  kind: JobKind<Params>,
  { action, endpointId, params, count }: Bulk<Params>,
): Promise<BulkResult> {
  if (count === 0) return { count, job_id: null };
  const progress = await service.db.$transaction(async (tx) => {
    const endpoint = endpointId ? await findOwnEndpoint(tx, caller, endpointId) : undefined;
    await audit(tx, caller, action, endpoint?.id ?? caller.userId, { url: endpoint?.url ?? null, count });
    return startJob(tx, kind, { ownerId: caller.userId, params, total: count });
  });
  await followJob(service, progress);
  return { count, job_id: progress.id };
}

/** Begins a slice. Gives the job's owner with the access that it has now, unless it or the job's endpoint has been deleted. */
export async function resumeAs(tx: Queryable, ownerId: string, endpointId?: string | null): Promise<Caller | null> {
  await holdOffPruning(tx);
  const endpoints = endpointId ? { some: { id: cleanId(endpointId) } } : undefined;
  const owner = await tx.user.findFirst({ where: { id: ownerId, endpoints } });
  return owner && callerOf(owner);
}

export async function getJob({ db }: Service, caller: Caller, id: string): Promise<JobView> {
  const job = await db.job.findFirst({ where: { id: cleanId(id), ...ownEndpoints(caller) } });
  if (!job) throw notFound("job");
  return {
    id: job.id,
    total: job.total ?? job.done,
    queued: job.done,
    created_at: job.createdAt.toISOString(),
    finished_at: job.finishedAt?.toISOString() ?? null,
  };
}
