// npm install express
// TELM_WEBHOOK_SECRET=whsec_... node express.mjs
import { createHmac, timingSafeEqual } from "node:crypto";
import express from "express";

const secret = process.env.TELM_WEBHOOK_SECRET;
if (!secret) throw new Error("Set TELM_WEBHOOK_SECRET.");
const seen = new Set(); // In production, a unique column in your database.

function isSigned(request) {
  const timestamp = request.get("X-Telm-Timestamp");
  const hmac = createHmac("sha256", secret).update(`${timestamp}.`);
  const expected = Buffer.from(`v1=${hmac.update(request.body ?? "").digest("hex")}`);
  // The second header carries the new secret's signature during a rotation.
  return ["X-Telm-Signature", "X-Telm-Signature-Next"].some((name) => {
    const given = Buffer.from(request.get(name) ?? "");
    return given.length === expected.length && timingSafeEqual(given, expected);
  });
}

async function handle(event) {
  console.log("Handled", event.type, event.id);
}

const app = express();

// The signature covers the raw bytes, so keep this route above express.json().
app.post("/webhooks", express.raw({ type: "*/*", limit: "1mb" }), (request, response) => {
  if (!isSigned(request)) return response.status(401).send("Wrong signature");
  const age = Date.now() / 1000 - Number(request.get("X-Telm-Timestamp"));
  if (!(Math.abs(age) <= 300)) return response.status(401).send("Stale timestamp");

  const event = JSON.parse(request.body);
  response.sendStatus(204); // Answer first, then do the work.
  if (seen.has(event.id)) return;
  seen.add(event.id);
  handle(event).catch(console.error);
});

app.listen(process.env.PORT ?? 4000, "127.0.0.1");
