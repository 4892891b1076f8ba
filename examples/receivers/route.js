// Save as app/webhooks/route.js, and put TELM_WEBHOOK_SECRET in .env.local.
import { after } from "next/server";

const seen = new Set(); // In production, a unique column in your database.

async function isSigned(headers, body) {
  const secret = Buffer.from(process.env.TELM_WEBHOOK_SECRET);
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", secret, hmac, false, ["verify"]);
  const signed = Buffer.concat([Buffer.from(`${headers.get("X-Telm-Timestamp")}.`), body]);
  // The second header carries the new secret's signature during a rotation.
  for (const name of ["X-Telm-Signature", "X-Telm-Signature-Next"]) {
    const hex = headers.get(name)?.match(/^v1=([0-9a-f]{64})$/)?.[1];
    if (hex && (await crypto.subtle.verify(hmac, key, Buffer.from(hex, "hex"), signed))) return true;
  }
  return false;
}

async function handle(event) {
  console.log("Handled", event.type, event.id);
}

export async function POST(request) {
  // The signature covers the raw bytes, so don't call request.json().
  const body = Buffer.from(await request.arrayBuffer());
  if (!(await isSigned(request.headers, body))) return new Response("Wrong signature", { status: 401 });
  const age = Date.now() / 1000 - Number(request.headers.get("X-Telm-Timestamp"));
  if (!(Math.abs(age) <= 300)) return new Response("Stale timestamp", { status: 401 });

  const event = JSON.parse(body);
  if (!seen.has(event.id)) {
    seen.add(event.id);
    after(() => handle(event)); // Runs once the answer has gone.
  }
  return new Response(null, { status: 204 });
}
