import { createBatcher } from "@/lib/platform/batcher";
import { isDatabaseOutage, isUniqueViolation } from "@/lib/platform/explain";
import { perService, type Service } from "@/lib/platform/service";
import type { Draft } from "./draft";
import { type Content, findEarlier, isSameContent, keyConflict, keyOf } from "./idempotency";
import { insertEvents } from "./insert";

const BATCH_EVENTS = 1000;
const BATCH_BYTES = 4 * 1024 * 1024;
/** Each collision means that another instance stored one of the keys first, and the next look-up finds it. */
const MOST_KEY_COLLISIONS = 10;

/** An event's id, or its place among those about to be inserted. */
type Slot = string | number;

interface Stored {
  ids: string[];
  woken: Promise<void>;
}

/** Adds a request's new events to `fresh`, or adds nothing and gives the refusal. */
function plan(drafts: Draft[], known: Map<string, Content & { id: Slot }>, fresh: Draft[]): Slot[] | Error {
  const firstPlace = fresh.length;
  const slots: Slot[] = [];
  for (const draft of drafts) {
    const earlier = draft.idempotencyKey ? known.get(keyOf(draft)) : undefined;
    if (earlier && !isSameContent(earlier, draft)) {
      for (const undone of fresh.splice(firstPlace)) known.delete(keyOf(undone));
      return keyConflict(draft);
    }
    const id = earlier?.id ?? fresh.push(draft) - 1;
    if (!earlier && draft.idempotencyKey) known.set(keyOf(draft), { ...draft, id });
    slots.push(id);
  }
  return slots;
}

async function commit(service: Service, requests: Draft[][], collisions = 0): Promise<(Stored | Error)[]> {
  try {
    const known = await findEarlier(service.db, requests.flat());
    const fresh: Draft[] = [];
    const plans = requests.map((drafts) => plan(drafts, known, fresh));
    const { ids, serials } = fresh.length > 0 ? await insertEvents(service, fresh) : { ids: [], serials: [] };
    const woken = service.scheduler.wake(serials);
    return plans.map((slots) =>
      slots instanceof Error
        ? slots
        : { ids: slots.map((slot) => (typeof slot === "string" ? slot : (ids[slot] as string))), woken },
    );
  } catch (error) {
    if (isUniqueViolation(error) && collisions < MOST_KEY_COLLISIONS) return commit(service, requests, collisions + 1);
    // After a lost connection the commit may have happened, so only a statement that was refused is tried again.
    if (requests.length === 1 || isDatabaseOutage(error)) return requests.map(() => error as Error);
    const results: (Stored | Error)[] = [];
    for (const drafts of requests) results.push(...(await commit(service, [drafts])));
    return results;
  }
}

const sharedCommit = perService("publish", (service) =>
  createBatcher<Draft[], Stored | Error>({
    run: (requests) => commit(service, requests),
    weigh: (drafts) => drafts.reduce((sum, { data }) => sum + Math.max(1 / BATCH_EVENTS, data.length / BATCH_BYTES), 0),
  }),
);

/** Stores all the events or none, sharing a commit with concurrent callers, and gives their ids once that is on disk. */
export async function storeEvents(service: Service, drafts: Draft[]): Promise<string[]> {
  const result = await sharedCommit(service)(drafts);
  if (result instanceof Error) throw result;
  // A serverless host may freeze the process after the reply, so the scheduler is told first.
  await result.woken;
  return result.ids;
}
