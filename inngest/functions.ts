import { createHash } from "node:crypto";
import type { Inngest, InngestFunction } from "inngest";
import { drawJitter } from "@/lib/delivery/retry-policy";
import type { Appointment } from "@/lib/delivery/shift";
import { DELIVERIES_DUE, type DeliveriesDue, UPKEEP_DUE } from "./events";
import type { Steps } from "./steps";

/** A turn is at most two steps, and Inngest ends a run at 1,000. Each request also replays all the steps before it. */
export const TURNS_IN_A_RUN = 50;

/** One draw for the whole run, so that its batch stays together through every retry. */
function jitterOf(runId: string): number {
  return drawJitter(createHash("sha256").update(runId).digest().readUInt32BE() / 2 ** 32);
}

export function createFunctions(
  client: Inngest,
  steps: Steps,
): Record<"deliver" | "sweep" | "upkeep", InngestFunction.Any> {
  const deliver = client.createFunction(
    { id: "deliver", name: "Deliver to an endpoint", triggers: [{ event: DELIVERIES_DUE }] },
    async ({ event, step, runId }) => {
      const { endpoint, appointments: handedOver } = event.data as DeliveriesDue;
      let appointments: Appointment[] = handedOver ?? [{ at: 0, attempt: 1 }];
      const total = { succeeded: 0, failed: 0 };
      for (let turn = 1, now = event.ts ?? 0; turn <= TURNS_IN_A_RUN; turn++) {
        const [next] = appointments.toSorted((a, b) => a.at - b.at);
        if (!next) return total;
        if (next.at > now) await step.sleepUntil({ id: `wait-${turn}`, name: "wait" }, new Date(next.at));
        // A receiver's failure is a result. Thrown, it would make Inngest add retries of its own.
        const result = await step.run({ id: `attempt-${turn}`, name: `attempt ${next.attempt}` }, () =>
          steps.attempt(endpoint, next.attempt, jitterOf(runId)),
        );
        total.succeeded += result.succeeded;
        total.failed += result.failed;
        now = result.endedAt;
        const keptThrough = Math.max(next.at, result.startedAt);
        appointments = [...appointments.filter(({ at }) => at > keptThrough), ...result.appointments];
      }
      if (appointments.length > 0)
        await step.sendEvent("hand over", { name: DELIVERIES_DUE, data: { endpoint, appointments } });
      return total;
    },
  );

  // Postgres knows what is due, so this recovers from a lost event, a dead run or wiped state alike.
  const sweep = client.createFunction(
    { id: "sweep", name: "Pick up overdue deliveries", triggers: [{ cron: "* * * * *" }], retries: 0 },
    ({ step }) => step.run("sweep", () => steps.sweep()),
  );

  const upkeep = client.createFunction(
    {
      id: "upkeep",
      name: "Jobs, notices and retention",
      triggers: [{ event: UPKEEP_DUE }],
      concurrency: 1,
      retries: 0,
    },
    ({ step }) => step.run("upkeep", () => steps.upkeep()),
  );

  return { deliver, sweep, upkeep };
}
