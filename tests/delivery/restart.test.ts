import { expect, test } from "vitest";
import { alterDatabase } from "../support/alter-database";
import { scene, serviceForFile } from "../support/scene";

const service = serviceForFile({ env: { TELM_RETRY_SCHEDULE: "2s", TELM_TIMEOUT: "1m" } });

test("after a kill, a request in flight and a waiting retry both go on, and the kill uses no attempt", async () => {
  const [flying, waiting] = [await scene(service, { answer: () => {} }), await scene(service, { answer: 500 })];
  await flying.publish();
  await expect.poll(() => flying.receiver.requests).toHaveLength(1);
  await waiting.publish();
  await expect.poll(waiting.deliveries).toMatchObject([{ attempt_count: 1 }]);
  waiting.receiver.answer = 200;

  await service.stop("SIGKILL");
  flying.receiver.answer = 200;
  // Saves waiting 20 s for the lease to run out, which the fault run does.
  if (service.env.DATABASE_URL)
    await alterDatabase(service, "UPDATE waiting_deliveries SET due_at = now() WHERE stage = 0");
  await service.start();

  expect((await flying.settled("succeeded")).attempts).toMatchObject([{ number: 1, error: null }]);
  expect(flying.receiver.requests[1].body).toBe(flying.receiver.requests[0].body);
  expect((await waiting.settled("succeeded")).attempts).toMatchObject([{ status_code: 500 }, { status_code: 200 }]);
});

test("SIGTERM finishes what is in flight, and nothing is sent twice", async () => {
  const { receiver, publish, settled } = await scene(service);
  const unanswered = [];
  receiver.answer = (_request, response) => void unanswered.push(response);
  await publish(100);
  await expect.poll(() => unanswered).toHaveLength(64);

  const stopped = service.stop("SIGTERM");
  await expect.poll(() => service.output).toContain("Stopping");
  receiver.answer = 200;
  for (const response of unanswered) response.end();
  expect(await stopped).toBe(0);

  await service.start();
  await settled("succeeded", 100);
  expect(receiver.requests).toHaveLength(100);
});

test("an endpoint that has been off for a whole retention period keeps what it holds and collects no more", async () => {
  await service.stop();
  await service.start({ TELM_RETENTION: "1h" });
  const { api, endpoint, publish, settled, deliveries } = await scene(service);
  await api.post(`/endpoints/${endpoint.id}/pause`);
  await publish(2);
  await alterDatabase(
    service,
    `UPDATE endpoints SET off_since = now() - interval '2 hours' WHERE id = '${endpoint.id}';
     UPDATE events SET stored_at = stored_at - interval '2 hours'`,
  );
  await publish();
  expect((await api.get(`/endpoints/${endpoint.id}`)).collecting).toBe(false);
  expect(await deliveries()).toMatchObject([{ status: "held" }, { status: "held" }]);
  await api.post(`/endpoints/${endpoint.id}/enable`);
  await settled("succeeded", 2);
});
