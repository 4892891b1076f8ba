import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { createCertificate } from "../tests/support/certificates.ts";
import { startSink, timed } from "./load.js";
import { onEachDatabase, withProduct } from "./product.js";
import { withReference } from "./references/index.js";

const BULK = { events: 100_000, endpoints: 10 };

/** Deliveries a second, from the first publish call until the last attempt is in the log, after a warm-up of a twentieth. */
export function rate({ events, endpoints, oneGroup, sink: sinkOptions, warmUp = Math.ceil(events / 20), ...calls }) {
  return async (sender) => {
    const sink = await startSink(sinkOptions);
    const groupIds = await sender.connect(sink, { endpoints, oneGroup });
    const copies = oneGroup ? endpoints : 1;
    async function deliver(count) {
      const total = sink.requests + count * copies;
      await sender.publish.flood({ events: count, groupIds, ...calls });
      await sink.reach(total);
      await sender.logged(total);
    }
    await deliver(warmUp);
    const ms = await timed(() => deliver(events));
    sink.close();
    return (events * copies * 1000) / ms;
  };
}

const perSecond = (value) => `${Math.round(value).toLocaleString("en")}/s`;

export async function bulk({ serverUrl, report, found }) {
  const ceiling = await withReference("ceiling", serverUrl, rate(BULK));
  report("ceiling: sign and POST, nothing stored", perSecond(ceiling));
  const queue = await withReference("queue", serverUrl, rate(BULK));
  report("queue: BullMQ, Redis and PostgreSQL", perSecond(queue));
  found.bulkRate = await withProduct({ serverUrl }, rate(BULK));
  const compared = (value) =>
    `${perSecond(value)}, ${(value / queue).toFixed(2)}× queue, ${Math.round((100 * value) / ceiling)}% of ceiling`;
  report("100,000 events to 10 endpoints, server", compared(found.bulkRate), "3× queue", found.bulkRate >= 3 * queue);
  const embedded = await withProduct({}, rate(BULK));
  report("the same, embedded", compared(embedded), "2× queue", embedded >= 2 * queue);
}

export async function shapes({ serverUrl, report, found }) {
  await onEachDatabase(serverUrl, async (name, database) => {
    const single = await withProduct(database, rate({ events: 30_000, endpoints: 10, perCall: 1, atOnce: 64 }));
    report(`one event a call, 64 calls at once, ${name}`, perSecond(single), "2,500/s", single >= 2500);
  });
  found.bulkRate ??= await withProduct({ serverUrl }, rate(BULK));
  for (const [name, load] of [
    ["each event to 100 endpoints", { events: 500, endpoints: 100, oneGroup: true, perCall: 1 }],
    ["1,000 endpoints, 5 events each", { events: 5000, endpoints: 1000, warmUp: 5000 }],
  ]) {
    const value = await withProduct({ serverUrl }, rate(load));
    report(
      name,
      `${perSecond(value)}, ${Math.round((100 * value) / found.bulkRate)}% of bulk`,
      "50%",
      value >= found.bulkRate / 2,
    );
  }
  const allowed = (10 * 64) / 0.2;
  const slow = await withProduct({ serverUrl }, rate({ events: 32_000, endpoints: 10, sink: { delayMs: 200 } }));
  report(
    "10 receivers that take 200 ms",
    `${perSecond(slow)}, ${Math.round((100 * slow) / allowed)}% of the limit`,
    "90%",
    slow >= 0.9 * allowed,
  );
}

export async function variations({ serverUrl, report, folder }) {
  const { cert, key } = createCertificate();
  const env = { NODE_EXTRA_CA_CERTS: join(folder, "receiver.pem") };
  writeFileSync(env.NODE_EXTRA_CA_CERTS, cert);
  for (const [name, load] of [
    ["200-byte events", { bytes: 200 }],
    ["20 kB events", { bytes: 20_000, events: 10_000 }],
    ["200 kB events", { bytes: 200_000, events: 1500, perCall: 10 }],
    ["HTTPS receivers", { sink: { tls: { cert, key } } }],
    ["one attempt in five fails", { sink: { answer: (count) => (count % 5 === 0 ? 500 : 200) } }],
    ["a single endpoint", { endpoints: 1 }],
  ]) {
    report(name, perSecond(await withProduct({ serverUrl, env }, rate({ events: 50_000, endpoints: 10, ...load }))));
  }
}
