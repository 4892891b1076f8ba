// These need a second connection to the database, which only a server has.
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { createEndpoint, createGroup, joined } from "../support/fixtures";
import { serviceForTest } from "../support/scene";
import { ON_SERVER, runSql } from "../support/storage";

const attemptsOf = async (service) => (await service.operator.get("/statistics")).attempts;

async function installation() {
  const service = await serviceForTest();
  const group = await createGroup(service);
  await createEndpoint(service.operator, { kind: "inbox" });
  await service.operator.post("/events", joined(group));
  await expect.poll(() => attemptsOf(service)).toMatchObject({ succeeded: 1 });
  return { service, group, url: service.env.DATABASE_URL };
}

test.runIf(ON_SERVER)(
  "an attempt that commits after later ones is counted once, with two instances counting",
  async () => {
    const { service, group, url } = await installation();
    const second = await serviceForTest({ env: { DATABASE_URL: url } });
    const slow = new pg.Client(url);
    await slow.connect();
    onTestFinished(() => slow.end());
    await slow.query(`BEGIN;
    INSERT INTO attempts (position, endpoint_serial, number, engine, started_at, duration_ms, error)
    SELECT position, endpoint_serial, 2, engine, now(), 1, 'server_error' FROM attempts`);

    const both = () => Promise.all([attemptsOf(service), attemptsOf(second)]);
    for (let round = 0; round < 5; round++) {
      await Promise.all(
        [service, second].map(({ operator }) => operator.post("/events", Array(20).fill(joined(group)))),
      );
      await both();
    }
    await expect.poll(() => runSql(url, "SELECT count(*)::int FROM attempts")).toEqual([{ count: 201 }]);
    await both();
    await slow.query("COMMIT");
    await expect.poll(both).toMatchObject(Array(2).fill({ succeeded: 201, failed: 1 }));
    expect((await second.operator.get("/statistics")).events.total).toBe(201);
  },
);

test.runIf(ON_SERVER)("counts leave each range as they age, and are then removed", async () => {
  const { service, group, url } = await installation();
  const age = (by) =>
    runSql(
      url,
      ["attempt_counts", "event_marks"]
        .map((table) => `UPDATE ${table} SET starts_at = starts_at - interval '${by}'`)
        .join(";"),
    );
  const totals = async (range) => {
    const { attempts, events } = await service.operator.get(`/statistics?range=${range}`);
    return [attempts.succeeded, events.total];
  };
  await age("48 hours");
  await service.operator.post("/events", [joined(group), joined(group)]);
  await expect.poll(() => totals("7d")).toEqual([3, 3]);
  expect([await totals("1h"), await totals("24h")]).toEqual([
    [2, 2],
    [2, 2],
  ]);

  await age("960 hours");
  expect(await totals("30d")).toEqual([0, 0]);
  await service.stop();
  await service.start();
  await expect.poll(() => runSql(url, "SELECT FROM attempt_counts UNION ALL SELECT FROM event_marks")).toEqual([]);
});
