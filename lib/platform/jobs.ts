import { type Queryable, sql } from "./database";
import type { Job, Prisma } from "./generated/client";
import { newId } from "./ids";
import type { Service } from "./service";

/** Rows in one slice: about 50 ms of work, which is how long it keeps the embedded database's one connection. */
export const SLICE_ROWS = 500;

export interface Slice {
  /** How many rows it changed. */
  done: number;
  /** Where the next slice starts, or null after the last. */
  cursor: string | null;
  /** Endpoints that now have deliveries due. */
  wake?: number[];
}

export interface JobKind<Params> {
  name: string;
  /** Commits together with the job's progress, so a crash neither skips nor repeats a slice. */
  slice(tx: Queryable, params: Params, cursor: string | null): Promise<Slice>;
}

export interface JobProgress {
  id: string;
  done: number;
  finished: boolean;
  wake: number[];
}

async function advance<Params>(tx: Queryable, kind: JobKind<Params>, job: Job): Promise<JobProgress> {
  const { done, cursor, wake = [] } = await kind.slice(tx, job.params as Params, job.cursor);
  const now = new Date();
  await tx.job.update({
    where: { id: job.id },
    data: { cursor, done: { increment: done }, slicedAt: now, finishedAt: cursor === null ? now : null },
  });
  return { id: job.id, done: job.done + done, finished: cursor === null, wake };
}

/** Runs the first slice at once, so a small job is over when `tx` commits. Pass the result to `followJob` after that. */
export async function startJob<Params>(
  tx: Queryable,
  kind: JobKind<Params>,
  { ownerId, params, total }: { ownerId: string; params: Params; total?: number },
): Promise<JobProgress> {
  const data = { id: newId("job"), kind: kind.name, ownerId, params: params as Prisma.InputJsonValue, total };
  return advance(tx, kind, await tx.job.create({ data }));
}

export async function followJob({ scheduler }: Service, { wake, finished }: JobProgress): Promise<void> {
  await Promise.all([scheduler.wake(wake), finished || scheduler.wakeUpkeep()]);
}

/** Runs one slice of the job that has waited longest, and says whether there was one. */
export async function advanceNextJob(service: Service, kinds: JobKind<never>[]): Promise<boolean> {
  const progress = await service.db.$transaction(async (tx) => {
    const [next] = await tx.$queryRaw<{ id: string }[]>(
      sql`SELECT id FROM jobs WHERE finished_at IS NULL ORDER BY sliced_at LIMIT 1 FOR UPDATE SKIP LOCKED`,
    );
    if (!next) return undefined;
    const job = await tx.job.findUniqueOrThrow({ where: next });
    const kind = kinds.find(({ name }) => name === job.kind);
    if (!kind) throw new Error(`No code runs jobs of kind ${job.kind}.`);
    return advance(tx, kind, job);
  });
  if (progress) await service.scheduler.wake(progress.wake);
  return progress !== undefined;
}
