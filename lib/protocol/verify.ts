// The `telm-webhooks/verify` export. It runs in receivers, so it imports nothing from outside this folder.
import { timingSafeEqual } from "node:crypto";
// The extension is for the published declarations, which receivers may resolve by Node.js's rules.
import type { WebhookEvent } from "./events.js";
import { secretMistake, telmSignature } from "./signature";

export type * from "./events.js";

/** Four times the largest delivery. */
const LARGEST_BODY_BYTES = 1024 * 1024;

export type FailedCheck = "secret" | "body" | "header" | "signature" | "timestamp";

/** Its message names the likely mistake, and never holds a secret or an expected signature. */
export class VerificationError extends Error {
  override readonly name = "VerificationError";

  constructor(
    readonly check: FailedCheck,
    message: string,
  ) {
    super(message);
  }
}

export type RawBody = string | Uint8Array | ArrayBuffer;

/** Fetch's `Headers`, or a plain object with names in any letter case. */
export type RequestHeaders = Pick<Headers, "get"> | Record<string, string | string[] | undefined>;

/** One secret, or several of which any may match. `undefined` is allowed so that a variable can be passed as it is. */
export type Secrets = string | undefined | readonly (string | undefined)[];

/** Node.js's `IncomingMessage`, with the `body` that a framework may have added. */
export interface NodeRequest extends AsyncIterable<Uint8Array | string> {
  headers: RequestHeaders;
  readableEnded: boolean;
  body?: unknown;
}

export interface VerifyOptions {
  /** How far the timestamp may be from now, either way. 300 unless told. */
  toleranceSeconds?: number;
  /** For checking a recorded request. */
  now?: Date;
}

function checkedSecrets(given: Secrets): string[] {
  const secrets = [given].flat().flatMap((secret) => secret || []);
  const mistake =
    secrets.length === 0
      ? "No secret was given. Is the variable that should hold it set?"
      : secrets.map(secretMistake).find(Boolean);
  if (mistake) throw new VerificationError("secret", mistake);
  return secrets;
}

function rawBytes(body: unknown): Buffer {
  if (typeof body === "string") return Buffer.from(body);
  if (ArrayBuffer.isView(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  if (body instanceof ArrayBuffer) return Buffer.from(body);
  const found = body === undefined || body === null ? "missing" : "a parsed object";
  throw new VerificationError(
    "body",
    `The body is ${found}, but the signature covers its raw bytes. Verify before any JSON parser reads the request: in Express, put express.raw({ type: "application/json" }) on this route, ahead of express.json().`,
  );
}

function header(headers: RequestHeaders, name: string): string {
  if (typeof headers.get === "function") return headers.get(name) ?? "";
  const [, value] = Object.entries(headers).find(([key]) => key.toLowerCase() === name.toLowerCase()) ?? [];
  return String(value ?? "");
}

function requiredHeader(headers: RequestHeaders, name: string): string {
  const value = header(headers, name);
  if (value) return value;
  throw new VerificationError(
    "header",
    `The ${name} header is missing. Either Telm Webhooks didn't send this request, or a proxy dropped the header.`,
  );
}

function isSame(left: string, right: string): boolean {
  const [a, b] = [Buffer.from(left), Buffer.from(right)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function mismatchCause(bytes: Buffer, headers: RequestHeaders): string {
  if (bytes.length === 0) return "The body is empty, so something has probably read it already.";
  const sent = Number(header(headers, "Content-Length"));
  return sent && sent !== bytes.length
    ? `The body has ${bytes.length} bytes but ${sent} were sent, so it was probably parsed and serialised again. Use the raw bytes.`
    : "Check that the secret is this endpoint's current one, and that the body is the raw bytes, not JSON serialised again.";
}

function checkAge(timestamp: string, { toleranceSeconds = 300, now = new Date() }: VerifyOptions): void {
  const age = Math.floor(now.getTime() / 1000) - Number(timestamp);
  if (Math.abs(age) <= toleranceSeconds) return;
  throw new VerificationError(
    "timestamp",
    age < 0
      ? `The timestamp is ${-age} s in the future, and ${toleranceSeconds} s is allowed. This machine's clock is probably behind by that much.`
      : `The timestamp is ${age} s old, and ${toleranceSeconds} s is allowed. Either the request is a replay, or this machine's clock is ahead by that much.`,
  );
}

/** Checks a delivery's signature and age, and returns its event. Throws a `VerificationError` otherwise. */
export function verify(
  body: RawBody,
  headers: RequestHeaders,
  secret: Secrets,
  options: VerifyOptions = {},
): WebhookEvent {
  const secrets = checkedSecrets(secret);
  const bytes = rawBytes(body);
  const offered = [requiredHeader(headers, "X-Telm-Signature"), header(headers, "X-Telm-Signature-Next")];
  const timestamp = requiredHeader(headers, "X-Telm-Timestamp");
  // A dot in it would let bytes move between the timestamp and the body under one signature.
  if (!/^\d+$/.test(timestamp)) throw new VerificationError("header", "X-Telm-Timestamp is not a number of seconds.");

  const expected = secrets.map((key) => telmSignature(key, timestamp, bytes));
  if (!expected.some((right) => offered.some((signature) => isSame(signature, right)))) {
    throw new VerificationError("signature", `The signature doesn't match. ${mismatchCause(bytes, headers)}`);
  }
  checkAge(timestamp, options);
  return JSON.parse(bytes.toString());
}

async function collect(stream: AsyncIterable<Uint8Array | string>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    const bytes = rawBytes(chunk);
    size += bytes.length;
    if (size > LARGEST_BODY_BYTES) throw new VerificationError("body", "The body is over 1 MiB, which no delivery is.");
    chunks.push(bytes);
  }
  return Buffer.concat(chunks);
}

async function readBody(request: Request | NodeRequest): Promise<Buffer> {
  if (!("bodyUsed" in request)) return request.readableEnded ? rawBytes(request.body) : collect(request);
  if (!request.bodyUsed) return request.body ? collect(request.body) : Buffer.alloc(0);
  throw new VerificationError(
    "body",
    "The body has been read already. Verify first, and use the event that it returns in place of request.json().",
  );
}

/** Reads the body of a Fetch or Node.js request, and does what `verify` does. */
export async function verifyRequest(
  request: Request | NodeRequest,
  secret: Secrets,
  options?: VerifyOptions,
): Promise<WebhookEvent> {
  return verify(await readBody(request), request.headers, secret, options);
}
