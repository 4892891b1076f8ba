import type { HttpResult } from "@/lib/outbound/http-client";
import { VerificationError, verify } from "@/lib/protocol/verify";
import { toHeaderObject } from "./request-headers";

function reply(statusCode: number, content: object): HttpResult {
  const headers = { "content-type": "application/json" };
  return { address: null, statusCode, headers, body: Buffer.from(JSON.stringify(content)) };
}

/** The test inbox: a receiver inside the process, so nothing is dialled. The delivery log is its record. */
export function receiveInInbox(namesAndValues: string[], body: Buffer, secret: string): HttpResult {
  const headers = toHeaderObject(namesAndValues.map((part, index) => (index % 2 === 0 ? part.toLowerCase() : part)));
  try {
    verify(body, headers, secret);
    return reply(200, { verified: true });
  } catch (error) {
    if (!(error instanceof VerificationError)) throw error;
    return reply(401, { verified: false, reason: error.message });
  }
}
