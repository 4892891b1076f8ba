import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { createEndpoint } from "../support/fixtures";
import { readJournal } from "../support/journal";
import { scene, serviceForFile } from "../support/scene";
import { DeliveryModel } from "./delivery-model";
import { jsonText } from "./json-text";
import { runs } from "./seed";

// Three attempts a round, and no retry unless a step causes one.
const service = serviceForFile({ env: { TELM_RETRY_SCHEDULE: "1h,1h" } });

test("any JSON arrives, verifies and is logged as it was published, and can be published again under its key", async () => {
  const { api, groupId, endpoint, receiver } = await scene(service);
  let keys = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(jsonText, { minLength: 1, maxLength: 30, size: "max" }), async (values) => {
      const data = (value) => `{"user":{"id":1},"value":${value}}`;
      const events = values.map(
        ({ spaced }) =>
          `{"data":${data(spaced)},"type":"user.left","group_id":${groupId},"idempotency_key":"${keys++}"}`,
      );
      receiver.requests.length = 0;
      const { ids } = await api.post("/events", `[${events}]`);
      expect(await api.post("/events", `[${events}]`)).toEqual({ ids });
      await expect.poll(() => receiver.requests.length, { interval: 5 }).toBe(values.length);
      for (const { body, headers } of receiver.requests) {
        const { text } = values[ids.indexOf(headers["x-telm-event-id"])];
        expect(body.slice(body.indexOf('"data":'))).toBe(`"data":${data(text)}}`);
        new Webhook(endpoint.secret).verify(body, headers);
      }
      const [{ json, body }] = receiver.requests;
      expect((await api.get(`/deliveries/${json.id}`)).body).toBe(body);
    }),
    runs(25),
  );
});

test("a list read in pages of any sizes is the whole list, though events keep coming", async () => {
  const { api, groupId, endpoint, publish } = await scene(service);
  const { cursor: start } = await readJournal(api);
  // Two deliveries for each event, so that a page can end between them.
  const twin = await createEndpoint(api, { kind: "inbox", group_ids: [groupId] });
  await api.post(`/endpoints/${endpoint.id}/pause`);
  await publish(8);
  const idsOf = (items) => items.map(({ id }) => id);

  await fc.assert(
    fc.asyncProperty(fc.infiniteStream(fc.integer({ min: 1, max: 12 })), async (sizes) => {
      const log = `/deliveries?group_id=${groupId}`;
      const whole = (await api.get(`${log}&limit=1000`)).data;
      const paged = [];
      for (let cursor = ""; cursor !== null; ) {
        const page = await api.get(`${log}&limit=${sizes.next().value}&cursor=${cursor}`);
        if (cursor === "") await publish();
        paged.push(...page.data);
        cursor = page.next_cursor;
      }
      expect(idsOf(paged)).toEqual(idsOf(whole));
      const { events } = await readJournal(api, { cursor: start, limit: sizes.next().value });
      expect(idsOf(events).slice(0, -1)).toEqual([...new Set(whole.map(({ event_id }) => event_id))].reverse());
    }),
    runs(8),
  );
  await api.delete(`/endpoints/${twin.id}`);
});

const step = fc.record({
  action: fc.constantFrom("publish", "replay", "replay", "replay", "pause", "send", "cancel"),
  target: fc.nat(2),
  status: fc.constantFrom(200, 500, 500, 500),
});

test("deliveries move between their statuses as a simple model does", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), async (steps) => {
      const { api, endpoint, receiver, publish, deliveries } = await scene(service);
      const path = `/endpoints/${endpoint.id}`;
      const model = new DeliveryModel();
      const log = async () => (await deliveries()).reverse();
      const perform = {
        publish: () => publish(),
        replay: async (index) => api.post(`/deliveries/${(await log())[index].id}/replay`),
        pause: () => api.post(`${path}/pause`),
        send: () => api.post(`${path}/enable`),
        cancel: () => api.post(`${path}/enable`, { backlog: "cancel" }),
      };
      // A first success rules out auto-disabling, which the model leaves out.
      for (const { action, target, status } of [{ action: "publish", target: 0, status: 200 }, ...steps]) {
        const index = target % model.deliveries.length;
        receiver.answer = status;
        await perform[action](index);
        model[action](index);
        model.attemptDue(status === 200);
        await expect.poll(log, { interval: 5 }).toMatchObject(model.log());
        expect(receiver.requests).toHaveLength(model.requests);
      }
    }),
    { ...runs(12), endOnFailure: true },
  );
});
