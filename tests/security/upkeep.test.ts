import { beforeEach, expect, test } from "vitest";
import { holdOffPruning, pruneHistory } from "../../lib/history/retention";
import { forgetExpired } from "../../lib/upkeep/expiry";
import { vacuumBusyTables } from "../../lib/upkeep/vacuum";
import { ON_SERVER } from "../support/storage";
import { inProcessForFile } from "./in-process";

const service = inProcessForFile();
beforeEach(() => service.run("TRUNCATE events, waiting_deliveries, finished_deliveries, attempts"));

const daysAgo = (days) => `now() - interval '${days} days'`;
const positions = (table) => service.column(`SELECT DISTINCT position FROM ${table} ORDER BY 1`);

const addEvents = (first, last, days, bytes = 0) =>
  service.run(`
    INSERT INTO events (position, nonce, created_at, stored_at, group_id, type, data)
    SELECT n, n, ${daysAgo(400)}, ${daysAgo(days)}, -1, 'user.joined', repeat('x', ${bytes}) FROM generate_series(${first}, ${last}) n`);

const waitingRows = (first, last, serial) => `
  INSERT INTO waiting_deliveries (position, endpoint_serial, due_at, queued_at, size, stage, type)
  SELECT n, ${serial}, now(), ${daysAgo(90)}, 2, 1, 'user.joined' FROM generate_series(${first}, ${last}) n`;

const addFinished = (first, last, days, serials = "1, 1") =>
  service.run(`
    WITH made AS (
      INSERT INTO finished_deliveries (position, endpoint_serial, finished_at, attempt_count, type, status)
      SELECT n, s, ${daysAgo(days)}, 1, 'user.joined', 'succeeded'
      FROM generate_series(${first}, ${last}) n, generate_series(${serials}) s RETURNING *
    )
    INSERT INTO attempts (position, endpoint_serial, number, started_at, duration_ms, engine)
    SELECT position, endpoint_serial, 1, finished_at, 1, 'timer' FROM made`);

/** Gives the number of slices. */
async function runThrough(chore) {
  let slices = 1;
  while (await chore(service)) slices++;
  return slices;
}

test("an event goes once it and its last attempt are old, and never while a delivery of it waits", async () => {
  await service.run("INSERT INTO groups (id) VALUES (-1)");
  await addEvents(1, 5, 31);
  await addEvents(6, 6, 29);
  await addFinished(2, 5, 31);
  await addFinished(3, 3, 29, "2, 2");
  await service.run(waitingRows(4, 4, 7));
  await runThrough(pruneHistory);
  expect(await positions("events")).toEqual([3, 4, 6]);
  expect(await positions("waiting_deliveries")).toEqual([4]);
  expect(await service.column("SELECT endpoint_serial FROM finished_deliveries")).toEqual([2]);
  expect(await service.column("SELECT endpoint_serial FROM attempts")).toEqual([2]);
  expect(await service.column("SELECT pruned_through FROM groups")).toEqual([5]);
});

test("held deliveries, and events stored by a clock that ran ahead, are passed once and block nothing", async () => {
  await addEvents(1, 3000, 90);
  await service.run(waitingRows(1, 3000, "n % 300"));
  await addEvents(3001, 4000, -365);
  await addEvents(4001, 5000, 90);
  expect(await runThrough(pruneHistory)).toBe(11);
  expect(await service.column("SELECT count(*) FROM events UNION ALL SELECT max(position) FROM events")).toEqual([
    4000, 4000,
  ]);
});

test("a slice stays small when each event went to many endpoints", async () => {
  await addEvents(1, 50, 31);
  await addFinished(1, 50, 31, "1, 100");
  await pruneHistory(service);
  expect((await positions("events")).length).toBe(39);
  await runThrough(pruneHistory);
  expect([await positions("events"), await positions("attempts")]).toEqual([[], []]);
});

test.runIf(ON_SERVER)("a prune that races a late delivery of an old event spares the event", async () => {
  await addEvents(1, 2, 31);
  const { pruning } = await service.db.$transaction(async (tx) => {
    await holdOffPruning(tx);
    await tx.$executeRawUnsafe(waitingRows(1, 1, 1));
    const pruning = runThrough(pruneHistory);
    const blocked =
      "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()";
    await expect.poll(() => service.column(blocked)).toEqual([1]);
    return { pruning };
  });
  await pruning;
  expect(await positions("events")).toEqual([1]);
});

test("old audit entries and spent counters go in slices, and live ones stay", async () => {
  await service.run(`
    INSERT INTO audit_entries (actor_id, actor_name, action, target_id, detail, created_at)
    SELECT '', '', '', '', '{}', CASE WHEN n <= 1200 THEN ${daysAgo(366)} ELSE ${daysAgo(364)} END FROM generate_series(1, 1203) n`);
  await service.run(
    "INSERT INTO throttles SELECT n, 1, now() + (2.5 - n) * interval '1 hour' FROM generate_series(1, 700) n",
  );
  expect(await runThrough(forgetExpired)).toBe(3);
  expect(await service.column("SELECT count(*) FROM audit_entries UNION ALL SELECT count(*) FROM throttles")).toEqual([
    3, 2,
  ]);
});

/** Postgres publishes its counters a moment after the work. */
const afterVacuum = (query) =>
  expect.poll(() => vacuumBusyTables(service).then(() => service.column(query)), { interval: 300 });

test("the queue's dead rows are vacuumed, and the planner gets statistics", async () => {
  await service.run(waitingRows(1, 6000, 1));
  await service.run("DELETE FROM waiting_deliveries WHERE position > 1000");
  await afterVacuum(`
    SELECT n_dead_tup FROM pg_stat_user_tables WHERE relname = 'waiting_deliveries' AND vacuum_count > 0
    AND EXISTS (SELECT FROM pg_stats WHERE tablename = relname)`).toEqual([0]);
});

test.skipIf(ON_SERVER)("the embedded database's write-ahead log is checkpointed", async () => {
  await addEvents(1, 45_000, 0, 1500);
  const uncheckpointed = "SELECT (pg_current_wal_lsn() - redo_lsn > 64e6)::int FROM pg_control_checkpoint()";
  expect(await service.column(uncheckpointed)).toEqual([1]);
  await afterVacuum(uncheckpointed).toEqual([0]);
});

test.skipIf(ON_SERVER)("nothing in the embedded database keeps an old transaction id", async () => {
  await service.run("DO $$ BEGIN FOR n IN 1..101000 LOOP PERFORM pg_current_xact_id(); COMMIT; END LOOP; END $$");
  const old = "SELECT count(*) FROM pg_database WHERE age(datfrozenxid) > 100000";
  expect(await service.column(old)).not.toEqual([0]);
  await afterVacuum(old).toEqual([0]);
});
