// What the references share: the product's publish call, and its request to a receiver.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Pool } from "undici";
import { standardSignature, telmSignature } from "../../lib/protocol/signature.ts";

const { PORT, SINK_URL, SECRET } = process.env;
const pool = new Pool(SINK_URL);

export function toDelivery({ type, group_id, data }) {
  const id = randomUUID();
  return { id, body: JSON.stringify({ id, type, created_at: new Date(), group_id, data }) };
}

/** Signs both ways, posts, and gives the status. */
export function send({ id, body: text }) {
  const [body, timestamp] = [Buffer.from(text), String(Math.floor(Date.now() / 1000))];
  const headers = {
    "content-type": "application/json",
    "x-telm-timestamp": timestamp,
    "x-telm-signature": telmSignature(SECRET, timestamp, body),
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": standardSignature(SECRET, id, timestamp, body),
  };
  return new Promise((resolve, reject) => {
    let status;
    pool.dispatch(
      { method: "POST", path: "/0", headers, body },
      {
        onRequestStart() {},
        onResponseStart(_controller, statusCode) {
          status = statusCode;
        },
        onResponseEnd: () => resolve(status),
        onResponseError: (_controller, error) => reject(error),
      },
    );
  });
}

/** `accept` gets each call's events. Any other path goes to `other`. */
export function listen(accept, other) {
  createServer(async (request, response) => {
    if (request.url !== "/api/v1/events") return other(request, response);
    await accept([JSON.parse(await buffer(request))].flat());
    response.writeHead(202).end();
  }).listen(PORT, "127.0.0.1", () => process.send("ready"));
}
