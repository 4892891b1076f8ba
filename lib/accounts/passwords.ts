import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { z } from "zod";

/** One of OWASP's equivalent scrypt settings, chosen for its 32 MiB of memory. */
const COST = { N: 2 ** 15, r: 8, p: 3 };
const KEY_BYTES = 32;

export const password = z.string().min(8).max(1024);

function derive(plain: string, salt: Buffer, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards compose the same accented letter in different ways.
    scrypt(plain.normalize("NFKC"), salt, KEY_BYTES, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(plain: string): Promise<string> {
  const salt = randomBytes(16);
  const key = await derive(plain, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt.toString("base64"), key.toString("base64")].join("$");
}

/** Takes as long with no stored hash as with one, so that timing doesn't tell which accounts exist. */
export async function isRightPassword(plain: string, stored: string | null | undefined): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = "", key = ""] = stored?.split("$") ?? [];
  const derived = await derive(plain, Buffer.from(salt, "base64"), { N: Number(N), r: Number(r), p: Number(p) });
  const expected = Buffer.from(key, "base64");
  return expected.length === KEY_BYTES && timingSafeEqual(derived, expected);
}
