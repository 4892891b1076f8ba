import { timingSafeEqual } from "node:crypto";
import type { WebhookEvent } from "./events";
import { telmSignature } from "./signature";

const TOLERANCE_SECONDS = 300;

export class VerificationError extends Error {}

function isSame(left: string, right: string): boolean {
  const [a, b] = [Buffer.from(left), Buffer.from(right)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Checks a delivery as a receiver should, and returns its event. */
export function verify(body: Buffer, headers: Record<string, string | undefined>, secret: string): WebhookEvent {
  const timestamp = headers["x-telm-timestamp"] ?? "";
  const expected = telmSignature(secret, timestamp, body);
  const offered = [headers["x-telm-signature"], headers["x-telm-signature-next"]];
  if (!offered.some((signature) => signature !== undefined && isSame(signature, expected))) {
    throw new VerificationError("The signature does not match.");
  }
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS)) {
    throw new VerificationError("The timestamp is too far from now.");
  }
  return JSON.parse(body.toString());
}
