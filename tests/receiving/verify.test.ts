import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { generateSecret, telmSignature } from "@/lib/protocol/signature";
import { VerificationError, verify, verifyRequest } from "@/lib/protocol/verify";

const secret = "whsec_dGVsbS13ZWJob29rcy1leGFtcGxlLXNlY3JldC0zMmI=";
const body =
  '{"id":"dlv_01JGR5V8Q0Z3K7M2N4P6R8T0VW","type":"user.joined","created_at":"2027-01-15T08:00:00.000Z","group_id":-1001234567890,"data":{"user":{"id":42,"first_name":"Aïsha"}}}';
const signature = "v1=29f7eb44714ae55f17ebc2a3779dada8fee41a5a8b80579b51f2de2e3074f3c7";
const headers = { "X-Telm-Timestamp": "1800000000", "X-Telm-Signature": signature };
const after = (seconds) => ({ now: new Date((1_800_000_000 + seconds) * 1000) });
const event = JSON.parse(body);

test("the test vector verifies as text, bytes or a buffer, with either kind of headers", () => {
  const bytes = new TextEncoder().encode(body);
  for (const raw of [body, bytes, bytes.buffer, Buffer.from(body)]) {
    for (const given of [headers, new Headers(headers)]) expect(verify(raw, given, secret, after(0))).toEqual(event);
  }
});

test("five minutes either way is allowed unless told", () => {
  for (const options of [after(300), after(-300), { ...after(900), toleranceSeconds: 900 }]) {
    expect(verify(body, headers, secret, options)).toEqual(event);
  }
  expect(() => verify(body, headers, secret, { ...after(0), toleranceSeconds: Number.NaN })).toThrow(VerificationError);
});

test("either secret works during a rotation, and a list of secrets may have gaps", () => {
  const next = generateSecret();
  const staged = { ...headers, "X-Telm-Signature-Next": telmSignature(next, 1_800_000_000, body) };
  for (const held of [secret, next]) expect(verify(body, staged, held, after(0))).toEqual(event);
  expect(verify(body, headers, [undefined, next, secret], after(0))).toEqual(event);
});

test.each([
  ["a parsed body", { body: event }, "body", /parsed object.*express\.raw/],
  ["no body", { body: undefined }, "body", /body is missing/],
  ["an empty body", { body: "" }, "signature", /read it already/],
  ["an altered body", { body: body.replace("42", "43") }, "signature", /current one/],
  [
    "JSON serialised again",
    { body: body.replace("ï", "\\u00ef"), headers: { ...headers, "content-length": "174" } },
    "signature",
    /178 bytes but 174 were sent/,
  ],
  ["another secret", { secret: generateSecret() }, "signature", /current one/],
  ["an unset secret", { secret: undefined }, "secret", /No secret/],
  ["an empty secret", { secret: [""] }, "secret", /No secret/],
  ["a secret without its prefix", { secret: secret.slice(6) }, "secret", /lacks its whsec_ prefix/],
  ["a secret with a line break", { secret: `${secret}\n` }, "secret", /stray space/],
  ["a secret in quotes", { secret: `"${secret}"` }, "secret", /quotation marks/],
  ["a secret without its padding", { secret: secret.slice(0, -1) }, "secret", /cut short/],
  ["no signature", { headers: { "x-telm-timestamp": "1" } }, "header", /X-Telm-Signature header is missing/],
  ["no timestamp", { headers: { "x-telm-signature": signature } }, "header", /X-Telm-Timestamp header is missing/],
  ["a fractional timestamp", { headers: { ...headers, "X-Telm-Timestamp": "1.5" } }, "header", /number of seconds/],
  ["a short signature", { headers: { ...headers, "X-Telm-Signature": "v1=é" } }, "signature", /doesn't match/],
  ["a clock that is ahead", { options: after(301) }, "timestamp", /301 s old.*ahead/],
  ["a clock that is behind", { options: after(-3600) }, "timestamp", /3600 s in the future.*behind/],
])("the error explains %s", (_, changes, check, message) => {
  const given = { body, headers, secret, options: after(0), ...changes };
  const attempt = () => verify(given.body, given.headers, given.secret, given.options);
  expect(attempt).toThrow(expect.objectContaining({ check, message: expect.stringMatching(message) }));
  expect(attempt).not.toThrow(secret.slice(8, 24));
});

test("a Fetch request is read once, and only up to a limit", async () => {
  const post = (content) => new Request("http://localhost/", { method: "POST", headers, body: content });
  const request = post(body);
  expect(await verifyRequest(request, secret, after(0))).toEqual(event);
  await expect(verifyRequest(request, secret)).rejects.toThrow(/read already/);
  await expect(verifyRequest(post("x".repeat(2 ** 20 + 1)), secret)).rejects.toThrow(/over 1 MiB/);
});

test("a Node.js request works unread or after a raw parser, and says so after a JSON parser", async () => {
  const answer = async (request, response) =>
    response.send(await verifyRequest(request, secret, after(0)).catch((error) => error.message));
  const server = express()
    .post("/unread", answer)
    .post("/raw", express.raw({ type: "application/json" }), answer)
    .post("/parsed", express.json(), answer)
    .listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const post = async (path) => {
    const init = { method: "POST", headers: { ...headers, "content-type": "application/json" }, body };
    return (await fetch(`http://127.0.0.1:${server.address().port}${path}`, init)).text();
  };
  expect(await post("/unread")).toBe(body);
  expect(await post("/raw")).toBe(body);
  expect(await post("/parsed")).toMatch(/parsed object/);
});

test("the built export can be required, and loads only node:crypto and its own code", () => {
  const script = 'console.log(Object.keys(require("telm-webhooks/verify")).join())';
  expect(String(execFileSync(process.execPath, ["-e", script]))).toBe("VerificationError,verify,verifyRequest\n");

  const origins = new Set();
  const visit = (file) => {
    const code = readFileSync(`dist/${file}`, "utf8");
    for (const [, source] of code.matchAll(/^\/\/ (\S+)\/[\w-]+\.ts$/gm)) origins.add(source);
    for (const [, name] of code.matchAll(/(?:from|import) "(.+)";$/gm))
      name.startsWith("./") ? visit(name) : origins.add(name);
  };
  visit("verify.js");
  expect(origins).toEqual(new Set(["lib/protocol", "node:crypto"]));
});
