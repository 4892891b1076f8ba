// What a careful team would write instead: BullMQ on Redis, with the event and each outcome in PostgreSQL.
// Redis doesn't persist, statements are prepared, and each table has one index, all of which favour it.
import { Queue, Worker } from "bullmq";
import pg from "pg";
import { listen, send, toDelivery } from "./front.js";

const connection = { host: "127.0.0.1", port: Number(process.env.REDIS_PORT) };
const db = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: Number(process.env.POOL_SIZE ?? 16) });
await db.query(`
  CREATE TABLE events (id uuid PRIMARY KEY, body text NOT NULL);
  CREATE TABLE attempts (event_id uuid, number int, status int, duration_ms int, at timestamptz DEFAULT now(), PRIMARY KEY (event_id, number))`);

const queue = new Queue("deliveries", {
  connection,
  defaultJobOptions: { attempts: 6, backoff: { type: "exponential", delay: 60_000 }, removeOnComplete: true },
  streams: { events: { maxLen: 10 } },
});

async function deliver({ data, attemptsMade }) {
  const start = Date.now();
  const status = await send(data);
  await db.query({
    name: "attempt",
    text: "INSERT INTO attempts (event_id, number, status, duration_ms) VALUES ($1, $2, $3, $4)",
    values: [data.id, attemptsMade + 1, status, Date.now() - start],
  });
  if (status >= 300) throw new Error(`The receiver answered ${status}`);
}

await new Worker("deliveries", deliver, { connection, concurrency: 128 }).waitUntilReady();

listen(async (events) => {
  const deliveries = events.map(toDelivery);
  await db.query({
    name: "events",
    text: "INSERT INTO events SELECT * FROM unnest($1::uuid[], $2::text[])",
    values: [deliveries.map(({ id }) => id), deliveries.map(({ body }) => body)],
  });
  await queue.addBulk(deliveries.map((data) => ({ name: "deliver", data })));
});
