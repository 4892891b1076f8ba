import { Counter, Histogram, Registry } from "prom-client";
import { perService, type Service } from "@/lib/platform/service";
import type { Outcome } from "./types";

/** These count what this process did. */
export const deliveryMetrics = perService("delivery metrics", () => {
  const registry = new Registry();
  const registers = [registry];
  const attempts = new Counter({
    name: "telm_attempts_total",
    help: "Attempts, by `succeeded` or their failure's code.",
    labelNames: ["outcome"],
    registers,
  });
  attempts.inc({ outcome: "succeeded" }, 0);
  const delay = new Histogram({
    name: "telm_delivery_delay_seconds",
    help: "From storing an event to the end of a delivery's first attempt.",
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5, 30, 300],
    registers,
  });
  return { registry, attempts, delay };
});

export function countOutcomes(service: Service, outcomes: Outcome[]): void {
  const { attempts, delay } = deliveryMetrics(service);
  for (const { delivery, attempt, isEcho } of outcomes) {
    if (!attempt || isEcho) continue;
    attempts.inc({ outcome: attempt.error ?? "succeeded" });
    if (delivery.attemptCount > 0) continue;
    delay.observe((attempt.startedAt.getTime() + attempt.durationMs - delivery.storedAt) / 1000);
  }
}
