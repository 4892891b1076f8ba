import { expect, test } from "vitest";
import { alterDatabase } from "../support/alter-database";
import { createEndpoint, createGroup, joined, verdict } from "../support/fixtures";
import { scene, serviceForTest } from "../support/scene";

const requireSegments = (count) => `DO $$ BEGIN ASSERT (SELECT count(*) FROM search_segments) = ${count}; END $$`;

test("pruning takes the search index with it, and what it spares is still found and never counts as missed", async () => {
  const service = await serviceForTest();
  const { api, groupId, endpoint, receiver, settled, deliveries } = await scene(service);
  const holder = await createEndpoint(api, { url: receiver.url, group_ids: [groupId] });
  await api.post(`/endpoints/${holder.id}/pause`);
  await api.post("/verdicts", verdict(groupId, { decision: {} }));
  await settled("succeeded");
  const unwatched = await createGroup(service);
  for (let batch = 0; batch < 9; batch++) await api.post("/events", Array(1000).fill(joined(unwatched)));
  const search = async () => (await api.get("/deliveries?q=buy")).data.map(({ status }) => status);
  expect(await search()).toEqual(["held", "succeeded"]);

  await alterDatabase(
    service,
    `${requireSegments(2)};
     UPDATE events SET stored_at = stored_at - interval '40 days';
     UPDATE finished_deliveries SET finished_at = finished_at - interval '40 days'`,
  );
  // Every chore runs at a start, and a stop waits for the round that is under way.
  async function restart() {
    await service.stop();
    await service.start();
  }
  await restart();
  await expect.poll(async () => (await api.get("/journal")).data.length).toBe(1);
  expect(await deliveries()).toEqual([]);
  expect((await api.post(`/endpoints/${endpoint.id}/send-missed`)).count).toBe(0);
  expect(await search()).toEqual(["held"]);

  await restart();
  await service.stop();
  await alterDatabase(service, requireSegments(1));
}, 120_000);
