import { z } from "zod";
import { type Caller, findOwnEndpoint, requireAccount } from "@/lib/accounts/access";
import { audit } from "@/lib/accounts/audit";
import { databaseNow } from "@/lib/platform/database";
import { oneOf } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import { type JobKind, SLICE_ROWS } from "@/lib/platform/jobs";
import type { Service } from "@/lib/platform/service";
import { makeDue } from "@/lib/queue/deliveries";
import { type BulkResult, dryRun, resumeAs, startBulk } from "./bulk";
import { findOwnDelivery } from "./deliveries";
import { DELIVERY_STATUSES, type LogFilters, logFilters, openLogQuery, prepareLogQuery } from "./log-query";
import { type LogEntry, walkLog } from "./log-walk";
import { holdOffPruning } from "./retention";

/** A slice of a replay whose deliveries are few and far between ends after this many steps. */
const STEPS_IN_SLICE = 6;

export const replayed = z.object({ id: z.string(), status: z.enum(["pending", "held"]) });
export type Replayed = z.infer<typeof replayed>;

export async function replayDelivery(service: Service, caller: Caller, id: string): Promise<Replayed> {
  const { delivery, endpoint } = await service.db.$transaction(async (tx) => {
    await holdOffPruning(tx);
    const delivery = await findOwnDelivery(tx, caller, id);
    await makeDue(tx, [delivery]);
    await audit(tx, caller, "delivery.replayed", delivery.summary.id);
    return { delivery, endpoint: await findOwnEndpoint(tx, caller, delivery.summary.endpoint_id) };
  });
  await service.scheduler.wake([delivery.serial]);
  return { id: delivery.summary.id, status: endpoint.status === "enabled" ? "pending" : "held" };
}

export const replayOptions = logFilters.extend({
  status: oneOf([...DELIVERY_STATUSES, "any"])
    .nullish()
    .describe("`failed` unless told, or `any` when `ids` is given."),
  dry_run: dryRun,
});
export const endpointReplayOptions = replayOptions.omit({ endpoint_id: true });

interface ReplayParams {
  ownerId: string;
  filters: unknown;
  /** What is stored past this position, or finishes after this time, wasn't counted and is left alone. */
  high: number;
  before: number;
}

function wasCounted({ status, time }: LogEntry, before: number): boolean {
  return status === "pending" || status === "held" || (time ?? 0) <= before;
}

/** Walks the log oldest first. Its cursor is a position and a serial. */
export const replayJob: JobKind<ReplayParams> = {
  name: "replay",
  async slice(tx, { ownerId, filters: stored, high, before }, cursor) {
    const filters = logFilters.parse(stored);
    const caller = await resumeAs(tx, ownerId, filters.endpoint_id);
    if (!caller) return { done: 0, cursor: null };
    const query = { ...(await prepareLogQuery(tx, caller, filters)), high };
    const chosen: LogEntry[] = [];
    let [steps, next] = [0, null as string | null];
    const walk = walkLog(tx, query, {
      order: "oldest",
      after: cursor ? JSON.parse(cursor) : undefined,
      wanted: SLICE_ROWS,
    });
    for await (const { entries, reached } of walk) {
      chosen.push(...entries.filter((entry) => wasCounted(entry, before)).slice(0, SLICE_ROWS - chosen.length));
      const last = chosen[SLICE_ROWS - 1];
      if (!last && ++steps < STEPS_IN_SLICE) continue;
      next = JSON.stringify(
        last ? { position: last.position, serial: last.serial } : { position: reached + 1, serial: 0 },
      );
      break;
    }
    await makeDue(tx, chosen, { besideRetries: true });
    return { done: chosen.length, cursor: next, wake: [...new Set(chosen.map(({ serial }) => serial))] };
  },
};

async function replay(service: Service, caller: Caller, options: z.infer<typeof replayOptions>): Promise<BulkResult> {
  const { dry_run: isDryRun, status: given, ...others } = options;
  const status = given ?? (options.ids ? "any" : "failed");
  const filters: LogFilters = { ...others, status: status === "any" ? null : status };
  const query = await openLogQuery(service, caller, filters);
  const before = (await databaseNow(service.db)).getTime();
  let count = 0;
  for await (const { entries } of walkLog(service.db, query, { order: "oldest", wanted: SLICE_ROWS })) {
    count += entries.filter((entry) => wasCounted(entry, before)).length;
  }
  if (isDryRun) return { count, job_id: null };
  return startBulk(service, caller, replayJob, {
    action: "deliveries.replayed",
    endpointId: filters.endpoint_id,
    params: { ownerId: caller.userId, filters, high: query.high, before },
    count,
  });
}

export function replayMatching(service: Service, caller: Caller, input: unknown): Promise<BulkResult> {
  requireAccount(caller);
  return replay(service, caller, parseInput(replayOptions, input));
}

export async function replayEndpoint(
  service: Service,
  caller: Caller,
  id: string,
  input: unknown,
): Promise<{ count: number }> {
  const endpoint = await findOwnEndpoint(service.db, caller, id);
  const { count } = await replay(service, caller, {
    ...parseInput(endpointReplayOptions, input),
    endpoint_id: endpoint.id,
  });
  return { count };
}
