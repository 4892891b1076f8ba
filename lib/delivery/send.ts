import { MASK } from "@/lib/endpoints/url";
import { failureOfStatus } from "@/lib/outbound/failures";
import type { HttpResult } from "@/lib/outbound/http-client";
import { deliveryId } from "@/lib/platform/ids";
import { SAMPLE_ID } from "@/lib/protocol/catalogue";
import { serializeEnvelope } from "@/lib/protocol/envelope";
import { requestHeaders, sign, toRequestRecord } from "./request-headers";
import type { Target } from "./target";
import type { AttemptResult, ClaimedDelivery } from "./types";

const KEPT_BYTES = 4096;

/** A delivery's body, the same on every attempt and in the log. */
export function bodyOf(
  id: string,
  { type, createdAt, groupId, data }: Pick<ClaimedDelivery, "type" | "createdAt" | "groupId" | "data">,
): string {
  return serializeEnvelope({ id, type, createdAt, data, groupId: groupId ?? (type === "ping" ? null : SAMPLE_ID) });
}

function hide(received: string, values: string[]): string {
  return values.reduce((shown, value) => shown.replaceAll(value, MASK), received);
}

/** Secrets are hidden before the cut, so that none is left half shown. */
function keptBody(body: Buffer, hiddenValues: string[]): string {
  const hidden = Buffer.from(hide(body.toString("utf8", 0, KEPT_BYTES * 2), hiddenValues));
  // Postgres text can't hold a NUL.
  return hidden.toString("utf8", 0, KEPT_BYTES).replaceAll("\0", "\uFFFD");
}

function keptHeaders(headers: Record<string, string | string[] | undefined>, hiddenValues: string[]): string {
  const kept: Record<string, string> = {};
  let room = KEPT_BYTES;
  for (const name in headers) {
    // A cookie can be a credential of the receiver's.
    const value = name === "set-cookie" ? MASK : hide(String(headers[name]), hiddenValues);
    if (room > 0 || name === "location") kept[name] = value.slice(0, KEPT_BYTES / 2);
    room -= name.length + value.length;
  }
  return JSON.stringify(kept);
}

/** What the log keeps of a request's result. */
export function describeResult(
  result: HttpResult,
  target: Pick<Target, "shownUrl" | "hiddenValues">,
  startedAt: Date,
  durationMs: number,
): AttemptResult {
  const { address, statusCode } = result;
  const attempt: AttemptResult = { startedAt, durationMs, statusCode, error: null, url: target.shownUrl, address };
  if (result.statusCode === null) {
    attempt.error = result.failure;
    attempt.errorDetail = result.detail.slice(0, 500).toWellFormed().replaceAll("\0", "");
  } else {
    attempt.error = failureOfStatus(result.statusCode);
    attempt.responseHeaders = keptHeaders(result.headers, target.hiddenValues);
    attempt.responseBody = result.body.length === 0 ? "" : keptBody(result.body, target.hiddenValues);
    attempt.retryAfter = result.headers["retry-after"]?.toString();
  }
  return attempt;
}

/** Signs and posts one delivery. A receiver's failure is a result, never an exception. */
export async function attemptDelivery(target: Target, delivery: ClaimedDelivery): Promise<AttemptResult> {
  const [startedAt, start] = [new Date(), performance.now()];
  const id = deliveryId(delivery);
  const body = Buffer.from(bodyOf(id, delivery));
  const signing = sign(target.secrets, id, body, startedAt);
  const result = await target.post(requestHeaders(delivery, id, delivery.attemptCount + 1, signing), body);
  const attempt = describeResult(result, target, startedAt, Math.round(performance.now() - start));
  attempt.requestRecord = toRequestRecord(signing, target.secretHeaderNames);
  return attempt;
}
