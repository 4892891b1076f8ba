import { createHmac, randomBytes } from "node:crypto";

export const SECRET_PREFIX = "whsec_";

export function generateSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString("base64");
}

/** What went wrong in copying a secret, if anything did. */
export function secretMistake(secret: string): string | undefined {
  if (/\s/.test(secret)) return "The secret has a stray space or line break. Remove it.";
  if (/["']/.test(secret)) return "The secret has quotation marks in it. Remove them.";
  if (!secret.startsWith(SECRET_PREFIX))
    return `The secret lacks its ${SECRET_PREFIX} prefix, which is part of the key.`;
  if (!/^whsec_[A-Za-z0-9+/]{43}=$/.test(secret)) {
    return `The secret is cut short or altered. It should be ${SECRET_PREFIX} and 44 more characters, the last being "=".`;
  }
}

/** The value of `X-Telm-Signature`. The key is the whole secret as text. */
export function telmSignature(secret: string, timestamp: number | string, body: Uint8Array | string): string {
  return `v1=${createHmac("sha256", secret).update(`${timestamp}.`).update(body).digest("hex")}`;
}

/** One entry of `webhook-signature`. Standard Webhooks keys with the bytes that follow the prefix. */
export function standardSignature(
  secret: string,
  id: string,
  timestamp: number | string,
  body: Uint8Array | string,
): string {
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), "base64");
  return `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`;
}
