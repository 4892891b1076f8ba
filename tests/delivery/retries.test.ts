import { describe, expect, test } from "vitest";
import { decideNext, drawJitter } from "@/lib/delivery/retry-policy";
import { readSettings } from "@/lib/platform/settings";
import { createAdmin, createEndpoint, createGroup, joined } from "../support/fixtures";
import { receiverForTest, scene, serviceForFile } from "../support/scene";

const MINUTE = 60_000;

describe("the policy, at the real schedule", () => {
  const { retryDelaysMs } = readSettings({});
  const startedAt = new Date("2027-01-15T08:00:00Z");
  const next = (roundAttempts, answer = {}, jitter = 1) =>
    decideNext(
      { groupId: -1, roundAttempts },
      { error: "server_error", statusCode: 503, startedAt, durationMs: 0, ...answer },
      retryDelaysMs,
      jitter,
    );

  test("makes six attempts, each within 10% of its time", () => {
    for (const [failures, minutes] of [1, 5, 30, 120, 360].entries()) {
      const shares = Array.from({ length: 500 }, () => next(failures, {}, drawJitter()).retryInMs / (minutes * MINUTE));
      expect(Math.min(...shares)).toSatisfy((share) => share >= 0.9 && share < 1);
      expect(Math.max(...shares)).toSatisfy((share) => share > 1 && share <= 1.1);
    }
    expect(next(5, { retryAfter: "60" })).toEqual({ status: "failed" });
  });

  test.for([
    [0, 429, "600", 10],
    [0, 503, " 600 ", 10],
    [0, 500, "600", 1],
    [0, 503, "0", 1],
    [0, 503, "-600", 1],
    [0, 503, "soon", 1],
    [0, 503, "9".repeat(400), 61],
    [3, 503, "600", 120],
    [3, 503, "9000", 150],
    [0, 503, "Fri, 15 Jan 2027 08:20:00 GMT", 20],
    [0, 503, "Friday, 15-Jan-27 08:20:00 GMT", 20],
    [0, 503, "Fri Jan 15 08:20:00 2027", 20],
    [0, 503, "Fri, 15 Jan 2027 07:00:00 GMT", 1],
  ])(
    "lets Retry-After postpone by up to an hour, and never hasten (%#)",
    ([failures, statusCode, retryAfter, minutes]) => {
      expect(next(failures, { statusCode, retryAfter })).toEqual({ status: "pending", retryInMs: minutes * MINUTE });
    },
  );
});

describe("the service", () => {
  const service = serviceForFile({ env: { TELM_RETRY_SCHEDULE: "400ms,1s" } });

  test("waits between attempts, and signs each at its own time", async () => {
    const { receiver, publish, settled } = await scene(service, { answer: 500 });
    await publish();
    expect((await settled("failed")).next_attempt_at).toBeNull();
    const [first, second, third] = receiver.requests;
    expect(second.at - first.at).toBeGreaterThanOrEqual(360);
    expect(third.at - second.at).toBeGreaterThanOrEqual(900);
    expect(Number(third.headers["x-telm-timestamp"])).toBeGreaterThan(Number(first.headers["x-telm-timestamp"]));
  });

  test("follows Retry-After, and reports true times though neither it nor its database is in UTC", async () => {
    const { receiver, publish, deliveries } = await scene(service, {
      answer: { status: 429, headers: { "retry-after": "1800" } },
    });
    const before = Date.now();
    await publish();
    await expect.poll(deliveries).toMatchObject([{ attempt_count: 1, status: "pending" }]);
    const [delivery] = await deliveries();
    const moments = [delivery.created_at, delivery.last_attempt_at, receiver.requests[0].json.created_at].map(
      Date.parse,
    );
    for (const moment of [...moments, Date.parse(delivery.next_attempt_at) - 30 * MINUTE]) {
      expect(moment).toSatisfy((at) => at >= before - 5 && at <= Date.now());
    }
    const [past, future] = [before - MINUTE, Date.now() + MINUTE].map((at) => new Date(at).toISOString());
    expect(await deliveries(`since=${past}&until=${future}`)).toHaveLength(1);
    expect(await deliveries(`since=${future}`)).toHaveLength(0);
  });

  test.for([
    ["the endpoint is deleted", ({ admin, id }) => admin.delete(`/endpoints/${id}`)],
    ["the endpoint is paused", ({ admin, id }) => admin.post(`/endpoints/${id}/pause`)],
    ["the group is taken", ({ admin, groupId }) => service.operator.delete(`/groups/${groupId}/admins/${admin.id}`)],
    ["the owner is removed", ({ admin }) => service.operator.delete(`/users/${admin.id}`)],
  ])("sends no retry if, during the first attempt, %s", async ([, change]) => {
    const groupId = await createGroup(service);
    const admin = await createAdmin(service, [groupId]);
    const witness = await scene(service, { answer: 500 });
    const receiver = await receiverForTest(async () => {
      await change({ admin, id, groupId });
      // The witness's whole schedule outlasts the retry that must not come.
      await witness.publish();
      return 500;
    });
    const { id } = await createEndpoint(admin, { url: receiver.url });
    await service.operator.post("/events", joined(groupId));
    await witness.settled("failed");
    expect(receiver.requests).toHaveLength(1);
  });
});
