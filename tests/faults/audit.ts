import { readJournal } from "../support/journal";

async function readLog(api, kinds) {
  const log = new Map();
  for (const [endpointId, kind] of kinds) {
    for (let cursor = ""; cursor !== null; ) {
      const page = await api.get(`/deliveries?endpoint_id=${endpointId}&limit=1000&cursor=${cursor}`);
      for (const { id, event_id, status, attempt_count } of page.data) {
        log.set(`${kind} ${event_id}`, { id, status, attempts: attempt_count });
      }
      cursor = page.next_cursor;
    }
  }
  return log;
}

/** What is wrong with one delivery, given its line in the log and the requests that its receiver saw. */
function faultOf(kind, member, logged, requests, committedAt = Number.POSITIVE_INFINITY) {
  if (!logged) return "is not in the log";
  if (requests.length === 0) return "never arrived";
  const [{ digest }] = requests;
  if (requests.some((request) => request.id !== logged.id || request.digest !== digest || request.member !== member)) {
    return "changed its id or its bytes";
  }
  if (requests.some(({ at }) => at > committedAt)) return "was sent again after its success was committed";
  if (new Set(requests.map(({ attempt }) => attempt)).size !== logged.attempts) return "was charged an unsent attempt";
  if (kind === "steady" && logged.attempts !== 1) return "was charged for a fault of ours";
  const last = requests.findLast(({ attempt }) => attempt === logged.attempts);
  if (logged.status === "succeeded") return last?.status === 200 ? undefined : "is wrongly shown as succeeded";
  return logged.status === "failed" && logged.attempts === 6
    ? undefined
    : `is ${logged.status} after ${logged.attempts}`;
}

/** Compares what was published with the journal, the delivery log and what the receivers saw. */
export async function audit(api, { batches, kinds, seen, committedAt }) {
  const [faults, figures] = [[], { accepted: 0, deliveries: 0, failed: 0, duplicates: 0 }];
  const { events } = await readJournal(api);
  const storedIds = new Map(events.map(({ id, data }) => [data.user.id, id]));
  if (storedIds.size !== events.length) faults.push("an event was stored twice");
  for (const { members, ids } of batches) {
    const stored = members.flatMap((member) => storedIds.get(member) ?? []);
    if (ids && stored.join() !== ids.join()) faults.push(`the accepted batch from ${members[0]} was lost`);
    if (stored.length % members.length !== 0) faults.push(`the batch from ${members[0]} was stored in part`);
    figures.accepted += ids?.length ?? 0;
  }

  const log = await readLog(api, kinds);
  for (const [member, eventId] of storedIds) {
    for (const kind of ["steady", "flaky"]) {
      const [logged, requests = []] = [log, seen].map((byKey) => byKey.get(`${kind} ${eventId}`));
      const fault = faultOf(kind, member, logged, requests, committedAt.get(logged?.id));
      if (fault) faults.push(`${eventId} to ${kind} ${fault}: ${JSON.stringify({ logged, requests })}`);
      figures.deliveries++;
      if (logged?.status === "failed") figures.failed++;
      figures.duplicates += Math.max(0, requests.filter(({ status }) => status === 200).length - 1);
    }
  }
  if (seen.size !== figures.deliveries) faults.push("a receiver was sent an event that is not in the journal");
  return { faults, figures };
}
