import { setTimeout as sleep } from "node:timers/promises";
import { percentile, startSink } from "./load.js";
import { onEachDatabase, peakMemoryMb, withProduct } from "./product.js";

export const ms = (value) => `${value.toFixed(1)} ms`;

/** The delays of a steady stream, from just before each publish call until the receiver has the whole body. */
export async function steadyDelays(sender, sink, load) {
  const before = sink.requests;
  await sink.reach(before + (await sender.publish.steady(load)));
  return sink.delays.slice(before);
}

/** The median delay of events that each find the system at rest. */
export function idleDelay({ restMs, events }) {
  return async (sender) => {
    const sink = await startSink();
    const [groupId] = await sender.connect(sink, { endpoints: 1 });
    for (let sent = 1; sent <= events; sent++) {
      // Uneven, so that it doesn't fall into step with any poll.
      await sleep(restMs * (1 + Math.random() / 2));
      await sender.publish.one(groupId);
      await sink.reach(sent);
    }
    sink.close();
    return percentile(sink.delays, 0.5);
  };
}

export function delay({ serverUrl, report }) {
  return onEachDatabase(serverUrl, async (name, database) => {
    await withProduct(database, async (product) => {
      const sink = await startSink();
      const load = { perSecond: 1000, groupIds: await product.connect(sink, { endpoints: 10 }) };
      await steadyDelays(product, sink, { ...load, done: (sent) => sent >= 3000 });
      const delays = await steadyDelays(product, sink, { ...load, done: (sent) => sent >= 15_000 });
      const [median, worst] = [percentile(delays, 0.5), percentile(delays, 0.99)];
      report(
        `a steady 1,000 a second, ${name}`,
        `median ${ms(median)}, p99 ${ms(worst)}`,
        "12 ms, 60 ms",
        median < 12 && worst < 60,
      );
      sink.close();
    });
    await withProduct(database, async (product) => {
      const median = await idleDelay({ restMs: 150, events: 40 })(product);
      report(`one event on an idle system, ${name}`, `median ${ms(median)}`, "10 ms", median < 10);
      await sleep(10_000);
      const before = product.cpuMs();
      await sleep(20_000);
      const percent = (product.cpuMs() - before) / 200;
      report(`idle, ${name}`, `${percent.toFixed(2)}% of a core`, "1%", percent < 1);
    });
  });
}

export function isolation({ serverUrl, report }) {
  return withProduct({ serverUrl }, async (product) => {
    const [healthy, hanging] = [await startSink(), await startSink({ answer: () => undefined })];
    const load = { perSecond: 100, groupIds: await product.connect(healthy, { endpoints: 1 }) };
    const median = async (events) =>
      percentile(await steadyDelays(product, healthy, { ...load, done: (sent) => sent >= events }), 0.5);
    await median(500);
    const alone = await median(500);
    let beside;
    const peak = await peakMemoryMb(product, async () => {
      await product.publish.flood({
        events: 50_000,
        groupIds: await product.connect(hanging, { endpoints: 20, oneGroup: true }),
      });
      // Long enough for the hanging requests to time out and be replaced.
      beside = await median(2000);
    });
    report(
      "beside 20 hanging endpoints with a million waiting",
      `median ${ms(beside)}, ${ms(alone)} alone`,
      "at most double",
      beside <= 2 * alone,
    );
    report("memory meanwhile", `${Math.round(peak)} MB`, "500 MB", peak < 500);
    healthy.close();
    hanging.close();
  });
}
