import { idleDelay, ms } from "./delay.js";
import { startSink } from "./load.js";
import { withProduct } from "./product.js";
import { withReference } from "./references/index.js";
import { rate } from "./throughput.js";

/** The rests are longer than a step lingers, so every event pays for a new run. */
const idle = idleDelay({ restMs: 1000, events: 25 });

export async function inngest({ serverUrl, report }) {
  if (!process.env.INNGEST_BIN) return report("Inngest", "skipped: INNGEST_BIN is not set");
  const onInngest = { serverUrl, withInngest: true };
  const plain = await withReference("plain-inngest", serverUrl, rate({ events: 1000 }));
  report("Inngest, one run for each delivery, nothing stored", `${Math.round(plain)}/s`);
  const ours = await withProduct(onInngest, rate({ events: 100_000, endpoints: 10 }));
  report(
    "100,000 events on Inngest",
    `${Math.round(ours).toLocaleString("en")}/s, ${Math.round(ours / plain)}× that`,
    "3,000/s, 40×",
    ours >= Math.max(3000, 40 * plain),
  );

  const plainDelay = await withReference("plain-inngest", serverUrl, idle);
  await withProduct(onInngest, async (product) => {
    const alone = await idle(product);
    report(
      "one event on an idle Inngest",
      `median ${ms(alone)}; one run for each delivery ${ms(plainDelay)}`,
      "at most 50 ms more",
      alone <= plainDelay + 50,
    );
    const hanging = await startSink({ answer: () => undefined });
    await product.publish.flood({ events: 15_000, groupIds: await product.connect(hanging, { endpoints: 150 }) });
    report("the same beside 150 hanging endpoints", `median ${ms(await idle(product))}`);
    hanging.close();
  });
}
