import { generateKeyPairSync, randomBytes } from "node:crypto";
import forge from "node-forge";

const { pki, md } = forge;
const DAY_MS = 86_400_000;

function issue(name, extensions, { issuer = undefined, expired = false }) {
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" });
  const privateKey = pki.privateKeyFromPem(key);
  const certificate = pki.createCertificate();
  certificate.publicKey = pki.setRsaPublicKey(privateKey.n, privateKey.e);
  certificate.serialNumber = `01${randomBytes(8).toString("hex")}`;
  certificate.validity.notBefore = new Date(Date.now() - 2 * DAY_MS);
  certificate.validity.notAfter = new Date(Date.now() + (expired ? -DAY_MS : DAY_MS));
  certificate.setSubject([{ name: "commonName", value: name }]);
  certificate.setIssuer([{ name: "commonName", value: issuer?.name ?? name }]);
  certificate.setExtensions(extensions);
  certificate.sign(issuer?.privateKey ?? privateKey, md.sha256.create());
  return { name, privateKey, key, cert: pki.certificateToPem(certificate) };
}

export function createAuthority() {
  return issue("Test authority", [{ name: "basicConstraints", cA: true }], {});
}

/** A receiver's `tls` option. With no issuer it is self-signed. */
export function createCertificate({ ip = "127.0.0.1", ...options } = {}) {
  const { key, cert } = issue("Test receiver", [{ name: "subjectAltName", altNames: [{ type: 7, ip }] }], options);
  return { key, cert };
}
