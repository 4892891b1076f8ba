import type { FailureCode } from "@/lib/outbound/failures";
import type { Endpoint } from "@/lib/platform/generated/client";
import type { DeliveryKey } from "@/lib/platform/ids";

/** What sending needs of an endpoint's row. */
export type StoredTarget = Pick<
  Endpoint,
  "id" | "serial" | "kind" | "url" | "credentials" | "secret" | "nextSecret" | "nextSecretAt"
>;

/** A delivery that this process holds the lease on. */
export interface ClaimedDelivery extends DeliveryKey {
  lease: number;
  type: string;
  createdAt: Date;
  /** When the event was stored, in milliseconds. */
  storedAt: number;
  /** Null for a ping or a sample. */
  groupId: number | null;
  data: string;
  /** Attempts logged so far, in every round. */
  attemptCount: number;
  roundAttempts: number;
  /** When this round first failed, in milliseconds on the database's clock. */
  failingSince: number | null;
  /** Its owner lost the group, or cancelled the backlog that it was in. */
  unwanted: boolean;
}

export interface AttemptResult {
  startedAt: Date;
  durationMs: number;
  statusCode: number | null;
  /** Null on success. */
  error: FailureCode | null;
  errorDetail?: string;
  url: string | null;
  address: string | null;
  requestRecord?: string;
  responseHeaders?: string;
  responseBody?: string;
  /** The reply's Retry-After header. */
  retryAfter?: string;
}

export type NextStep = { status: "succeeded" | "failed" | "cancelled" } | { status: "pending"; retryInMs: number };

export interface Outcome {
  delivery: ClaimedDelivery;
  /** Absent when the delivery was cancelled instead of sent. */
  attempt?: AttemptResult;
  next: NextStep;
  /** It shares its attempt, a chat message, with an earlier outcome, so the attempt has been counted. */
  isEcho?: boolean;
}
