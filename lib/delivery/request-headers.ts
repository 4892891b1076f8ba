import { MASK } from "@/lib/endpoints/url";
import { deliveryId, eventId } from "@/lib/platform/ids";
import { standardSignature, telmSignature } from "@/lib/protocol/signature";
import type { ClaimedDelivery } from "./types";

type Subject = Pick<ClaimedDelivery, "nonce" | "position" | "serial" | "type" | "groupId">;

export interface Secrets {
  current: string;
  /** Set while a rotation is staged. */
  next: string | null;
}

export interface Signing {
  timestamp: string;
  telm: string;
  /** Empty unless a rotation is staged. */
  telmNext: string;
  standard: string;
}

export function sign({ current, next }: Secrets, id: string, body: Buffer, now: Date): Signing {
  const timestamp = String(Math.floor(now.getTime() / 1000));
  const standard = standardSignature(current, id, timestamp, body);
  return {
    timestamp,
    telm: telmSignature(current, timestamp, body),
    telmNext: next ? telmSignature(next, timestamp, body) : "",
    standard: next ? `${standard} ${standardSignature(next, id, timestamp, body)}` : standard,
  };
}

/** Names and values in turn. */
export function requestHeaders(subject: Subject, id: string, attempt: number, signing: Signing): string[] {
  // biome-ignore format: one header a line
  const headers = [
    "Content-Type", "application/json",
    "User-Agent", "Telm-Webhooks/1",
    "X-Telm-Event", subject.type,
    "X-Telm-Event-Id", eventId(subject),
    "X-Telm-Delivery", id,
    "X-Telm-Attempt", String(attempt),
    "X-Telm-Timestamp", signing.timestamp,
    "X-Telm-Signature", signing.telm,
    "webhook-id", id,
    "webhook-timestamp", signing.timestamp,
    "webhook-signature", signing.standard,
  ];
  if (signing.telmNext) headers.push("X-Telm-Signature-Next", signing.telmNext);
  if (subject.groupId === null) headers.push("X-Telm-Test", "true");
  return headers;
}

export function toHeaderObject(namesAndValues: string[]): Record<string, string> {
  const names = namesAndValues.filter((_, index) => index % 2 === 0);
  return Object.fromEntries(names.map((name, index) => [name, namesAndValues[index * 2 + 1] ?? ""]));
}

/** The log keeps only what it can't work out again, a third of the headers' size, and no custom header's value. */
export function toRequestRecord({ timestamp, telm, telmNext, standard }: Signing, secretHeaderNames: string[]): string {
  return [timestamp, telm, telmNext, standard, ...secretHeaderNames].join(";");
}

export function recordedHeaders(subject: Subject, attempt: number, record: string): Record<string, string> {
  const [timestamp = "", telm = "", telmNext = "", standard = "", ...secretHeaderNames] = record.split(";");
  return toHeaderObject([
    ...requestHeaders(subject, deliveryId(subject), attempt, { timestamp, telm, telmNext, standard }),
    ...secretHeaderNames.flatMap((name) => [name, MASK]),
  ]);
}
