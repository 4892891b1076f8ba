// The two ends of every measurement: a publisher and a receiver, in one process so that they share a clock.
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";

const CHECK_EVERY = 50;
const GIVE_UP_MS = 300_000;
const WORDS =
  "free crypto signals join now admin hello guys profit daily wallet airdrop привет заработок selamat pagi".split(" ");

/** A mix of common words and one-offs, since a search index and compression both care. */
const texts = new Map();
function textOf(bytes, number) {
  const key = `${bytes} ${number % 200}`;
  if (!texts.has(key)) {
    let text = "";
    for (let size = 0; size < bytes; ) {
      const word =
        Math.random() < 0.3 ? Math.random().toString(36).slice(2, 9) : WORDS[Math.floor(Math.random() * WORDS.length)];
      text += `${word} `;
      size += Buffer.byteLength(word) + 1;
    }
    texts.set(key, text);
  }
  return texts.get(key);
}

let eventsMade = 0;

/** JSON text of an event whose `data` is about `bytes` long, and says when it was made. */
function eventJson(groupId, bytes = 800) {
  const number = ++eventsMade;
  const user = `{"id":${100_000 + (number % 50_000)},"username":"member_${number % 50_000}","first_name":"Member"}`;
  const message = `{"id":${number},"text":"${textOf(bytes - 190, number)}"}`;
  const data = `{"sent":${performance.now().toFixed(3)},"user":${user},"message":${message},"decision":{"score":0.97,"action":"ban"}}`;
  return `{"type":"spam.detected","group_id":${groupId},"data":${data}}`;
}

/** `answer(count)` gives a status, or nothing to hang. `secrets` maps a path to the secret that signs its requests. */
export async function startSink({ answer = () => 200, delayMs = 0, tls } = {}) {
  const sink = { secrets: new Map(), requests: 0, delays: [] };
  function handle(request, response) {
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      const start = chunks[0].latin1Slice(0, Math.min(chunks[0].length, 200));
      sink.delays.push(performance.now() - Number.parseFloat(start.slice(start.indexOf('"sent":') + 7)));
      if (sink.requests++ % CHECK_EVERY === 0) {
        const hmac = createHmac("sha256", sink.secrets.get(request.url)).update(
          `${request.headers["x-telm-timestamp"]}.`,
        );
        const expected = `v1=${hmac.update(Buffer.concat(chunks)).digest("hex")}`;
        if (request.headers["x-telm-signature"] !== expected) throw new Error("A signature did not verify.");
      }
      const status = answer(sink.requests);
      if (!status) return;
      response.statusCode = status;
      if (delayMs > 0) setTimeout(() => response.end(), delayMs);
      else response.end();
    });
  }
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return Object.assign(sink, {
    url: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`,
    /** Waits until it has had this many requests in all. */
    reach: (count) => until(() => sink.requests >= count, 2),
    close: () => server.close().closeAllConnections(),
  });
}

export async function until(condition, everyMs) {
  for (const deadline = Date.now() + GIVE_UP_MS; !(await condition()); await sleep(everyMs)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
  }
}

/** Publishes to anything that speaks POST /api/v1/events. */
export function publisher(url, key = "") {
  const pool = new Pool(url, { connections: 256 });
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  async function post(body) {
    const reply = await pool.request({ method: "POST", path: "/api/v1/events", headers, body });
    if (reply.statusCode !== 202)
      throw new Error(`Publishing answered ${reply.statusCode}: ${await reply.body.text()}`);
    await reply.body.dump();
  }
  return {
    one: (groupId) => post(eventJson(groupId)),
    /** As fast as it is accepted, spread evenly over the groups. */
    async flood({ events, groupIds, perCall = 100, atOnce = 4, bytes }) {
      let made = 0;
      async function caller() {
        while (made < events) {
          const batch = Array.from({ length: Math.min(perCall, events - made) }, () =>
            eventJson(groupIds[made++ % groupIds.length], bytes),
          );
          await post(perCall === 1 ? batch[0] : `[${batch.join(",")}]`);
        }
      }
      await Promise.all(Array.from({ length: atOnce }, caller));
    },
    /** One event a call, on a fixed rhythm that doesn't slow when replies do, until `done` says so. */
    async steady({ perSecond, groupIds, done }) {
      const [start, calls] = [performance.now(), []];
      while (!done(calls.length)) {
        const due = ((performance.now() - start) * perSecond) / 1000;
        while (calls.length < due) calls.push(post(eventJson(groupIds[calls.length % groupIds.length])));
        await sleep(1);
      }
      await Promise.all(calls);
      return calls.length;
    },
    close: () => pool.destroy(),
  };
}

export function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) * share)];
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
