import { beforeAll, expect, test } from "vitest";
import { joined } from "../support/fixtures";
import { ON_INNGEST } from "../support/inngest";
import { scene, serviceForFile } from "../support/scene";
import { startService } from "../support/service";
import { ON_SERVER } from "../support/storage";

const env = { TELM_TIMEOUT: "5m" };
const service = serviceForFile({ env });

/** With a server there is a second instance, and publishing through each wakes both. */
const instances = [service];
beforeAll(async () => {
  if (!ON_SERVER || ON_INNGEST) return;
  const second = await startService({ env: { ...env, DATABASE_URL: service.env.DATABASE_URL } });
  instances.push(second);
  return () => second.stop("SIGKILL");
});

async function publishEverywhere(groupId, batches, size) {
  for (let batch = 0; batch < batches; batch++) {
    await instances[batch % instances.length].operator.post("/events", Array(size).fill(joined(groupId)));
  }
}

const distinctIds = ({ requests }) => new Set(requests.map(({ json }) => json.id)).size;

test("each delivery is sent once, and never more than 64 at a time", async () => {
  const { api, endpoint, groupId, receiver } = await scene(service);
  let [open, mostOpen] = [0, 0];
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  receiver.answer = async () => {
    mostOpen = Math.max(mostOpen, ++open);
    await released;
    await new Promise((resolve) => setTimeout(resolve, 2));
    open--;
    return 200;
  };
  await publishEverywhere(groupId, 50, 40);
  await expect.poll(() => open).toBe(64);
  release();

  const pending = async () => (await api.get(`/deliveries?endpoint_id=${endpoint.id}&status=pending&limit=1`)).data;
  await expect.poll(pending, { timeout: 80_000 }).toEqual([]);
  expect([receiver.requests.length, distinctIds(receiver), mostOpen]).toEqual([2000, 2000, 64]);
});

test("a rate limit spaces requests out, and waiting for it uses no attempts", async () => {
  const { groupId, receiver, settled, deliveries } = await scene(service, { rate_limit: 20 });
  const start = Date.now();
  await publishEverywhere(groupId, 6, 5);
  await settled("succeeded", 30);
  // From the start, since a busy receiver may see an early request late but never a late one early.
  for (const [index, { at }] of receiver.requests.entries()) expect(at - start).toBeGreaterThanOrEqual(index * 50 - 5);
  expect((await deliveries()).map(({ attempt_count }) => attempt_count)).toEqual(Array(30).fill(1));
});

test("lifting a rate limit frees what was waiting for it", async () => {
  const { api, endpoint, publish, settled } = await scene(service, { rate_limit: 0.001 });
  await publish(3);
  await settled("succeeded", 1);
  await api.patch(`/endpoints/${endpoint.id}`, { rate_limit: null });
  await settled("succeeded", 3);
});

test("a receiver that hangs with 10,000 waiting holds up nobody else", async () => {
  const [stuck, healthy] = [await scene(service, { answer: () => {} }), await scene(service)];
  await publishEverywhere(stuck.groupId, 10, 1000);
  await expect.poll(() => stuck.receiver.requests.length).toBe(64);
  await healthy.publish(200);
  await healthy.settled("succeeded", 200);
  expect(stuck.receiver.requests).toHaveLength(64);
});
