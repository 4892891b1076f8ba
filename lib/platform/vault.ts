import { createCipheriv, createDecipheriv, createSecretKey, hkdfSync, type KeyObject, randomBytes } from "node:crypto";

const IV_BYTES = 12;
const TAG_BYTES = 16;

/** Everything that is derived from the encryption key. */
export class Vault {
  /** Safe to store: it tells whether a key is the same one, and nothing else. */
  readonly fingerprint: string;
  readonly sessionSecret: string;
  readonly #key: KeyObject;

  constructor(encryptionKey: string) {
    const derive = (purpose: string): Buffer =>
      Buffer.from(hkdfSync("sha256", encryptionKey, "telm-webhooks", purpose, 32));
    this.fingerprint = derive("fingerprint").toString("hex");
    this.sessionSecret = derive("sessions").toString("hex");
    this.#key = createSecretKey(derive("stored secrets"));
  }

  /** `rowId` is authenticated with the value, so that it can't be opened from any other row. */
  seal(plain: string, rowId: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#key, iv).setAAD(Buffer.from(rowId));
    return Buffer.concat([iv, cipher.update(plain), cipher.final(), cipher.getAuthTag()]).toString("base64");
  }

  open(sealed: string, rowId: string): string {
    const bytes = Buffer.from(sealed, "base64");
    const decipher = createDecipheriv("aes-256-gcm", this.#key, bytes.subarray(0, IV_BYTES))
      .setAAD(Buffer.from(rowId))
      .setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  }
}
