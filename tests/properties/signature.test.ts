import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { requestHeaders, sign, toHeaderObject } from "@/lib/delivery/request-headers";
import { serializeEnvelope } from "@/lib/protocol/envelope";
import { VerificationError, verify } from "@/lib/protocol/verify";
import { jsonText } from "./json-text";
import { runs } from "./seed";

const envelope = {
  id: "dlv_01JGR5V8Q0Z3K7M2N4P6R8T0VW",
  type: "user.joined",
  createdAt: new Date("2027-01-15T08:00:00Z"),
  groupId: -1_001_234_567_890,
  data: '{"user":{"id":42,"first_name":"Aïsha"}}',
};

test("the published vector", () => {
  const secrets = { current: "whsec_dGVsbS13ZWJob29rcy1leGFtcGxlLXNlY3JldC0zMmI=", next: null };
  expect(
    sign(secrets, envelope.id, Buffer.from(serializeEnvelope(envelope)), new Date(1_800_000_000_000)),
  ).toMatchObject({
    timestamp: "1800000000",
    telm: "v1=29f7eb44714ae55f17ebc2a3779dada8fee41a5a8b80579b51f2de2e3074f3c7",
    standard: "v1,CQtiAakmcNWrDU0DGxeMHjxQ75kWoxFTRdClqIsLBvw=",
  });
});

const secret = fc
  .uint8Array({ minLength: 32, maxLength: 32 })
  .map((bytes) => `whsec_${Buffer.from(bytes).toString("base64")}`);
const threeSecrets = fc.uniqueArray(secret, { minLength: 3, maxLength: 3 });

test("a request verifies with either secret of a rotation, and not with another or with one bit changed", () => {
  fc.assert(
    fc.property(threeSecrets, jsonText, fc.nat(), ([current, next, other], { text }, bit) => {
      const body = Buffer.from(serializeEnvelope({ ...envelope, data: `{"value":${text}}` }));
      const signing = sign({ current, next }, envelope.id, body, new Date());
      const sent = requestHeaders({ ...envelope, nonce: 1, position: 1, serial: 1 }, envelope.id, 1, signing);
      const headers = Object.fromEntries(new Headers(toHeaderObject(sent)));
      for (const key of [current, next]) {
        expect(verify(body, headers, key).id).toBe(envelope.id);
        expect(new Webhook(key).verify(body, headers).id).toBe(envelope.id);
      }
      expect(() => verify(body, headers, other)).toThrow(VerificationError);
      body[(bit >> 3) % body.length] ^= 1 << (bit % 8);
      expect(() => verify(body, headers, current)).toThrow(VerificationError);
      expect(() => new Webhook(current).verify(body, headers)).toThrow();
    }),
    runs(200),
  );
});
