import type { AttemptResult, ClaimedDelivery, NextStep } from "./types";

const LONGEST_POSTPONEMENT_MS = 3_600_000;

/** The promise is ±10%. The rest of it is room for the scheduler to be late. */
const JITTER = 0.07;

/** Drawn once for a batch, so that deliveries which failed together are retried together. */
export function drawJitter(random: number = Math.random()): number {
  return 1 + (random * 2 - 1) * JITTER;
}

function requestedWaitMs({ statusCode, retryAfter, startedAt, durationMs }: Answer): number {
  if (!retryAfter || (statusCode !== 429 && statusCode !== 503)) return 0;
  if (/^\d+$/.test(retryAfter.trim())) return Number(retryAfter) * 1000;
  // All three HTTP date formats are in UTC, but the oldest doesn't say so.
  const date = Date.parse(retryAfter.includes("GMT") ? retryAfter : `${retryAfter} GMT`);
  return date - startedAt.getTime() - durationMs || 0;
}

type Answer = Pick<AttemptResult, "error" | "statusCode" | "retryAfter" | "startedAt" | "durationMs">;

export function decideNext(
  delivery: Pick<ClaimedDelivery, "groupId" | "roundAttempts">,
  answer: Answer,
  delaysMs: number[],
  jitter: number,
): NextStep {
  if (answer.error === null) return { status: "succeeded" };
  const isTest = delivery.groupId === null;
  const delayMs = delaysMs[delivery.roundAttempts];
  if (isTest || delayMs === undefined) return { status: "failed" };
  const scheduled = delayMs * jitter;
  const requested = Math.min(requestedWaitMs(answer), scheduled + LONGEST_POSTPONEMENT_MS);
  return { status: "pending", retryInMs: Math.round(Math.max(scheduled, requested)) };
}
