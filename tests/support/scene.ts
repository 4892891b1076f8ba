import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { createEndpoint, createGroup, joined } from "./fixtures";
import { startReceiver } from "./receiver";
import { startService } from "./service";

/** One service for a whole test file. The object is filled in before the first test. */
export function serviceForFile(options = {}) {
  const shared = {};
  beforeAll(async () => {
    Object.setPrototypeOf(shared, await startService(options));
  });
  afterAll(() => shared.close?.());
  return shared;
}

export async function serviceForTest(options = {}) {
  const service = await startService(options);
  onTestFinished(() => service.close());
  return service;
}

export async function receiverForTest(answer = 200, options = {}) {
  const receiver = await startReceiver(answer, options);
  onTestFinished(() => receiver.close());
  return receiver;
}

/** A new group, a receiver, and an endpoint of the operator's between them. */
export async function scene(service, { answer = 200, ...fields } = {}) {
  const api = service.operator;
  const [groupId, receiver] = await Promise.all([createGroup(service), receiverForTest(answer)]);
  const endpoint = await createEndpoint(api, { url: receiver.url, group_ids: [groupId], ...fields });
  onTestFinished(() => api.call("DELETE", `/endpoints/${endpoint.id}`).catch(() => {}));
  const deliveries = async (query = "") =>
    (await api.get(`/deliveries?endpoint_id=${endpoint.id}&limit=1000&${query}`)).data;
  return {
    api,
    groupId,
    receiver,
    endpoint,
    deliveries,
    /** Publishes joins of members 1 to `count`. */
    publish: (count = 1) =>
      api.post(
        "/events",
        Array.from({ length: count }, (_, index) => joined(groupId, index + 1)),
      ),
    /** Waits until `count` deliveries have this status, and gives the newest with its attempts. */
    async settled(status, count = 1) {
      await expect.poll(async () => (await deliveries(`status=${status}`)).length).toBe(count);
      return api.get(`/deliveries/${(await deliveries(`status=${status}`))[0].id}`);
    },
  };
}
