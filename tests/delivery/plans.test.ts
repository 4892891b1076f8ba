import { expect, test } from "vitest";
import { claimDue } from "../../lib/delivery/claim";
import { recordOutcomes } from "../../lib/delivery/record";
import { inProcessForFile } from "../security/in-process";

const service = inProcessForFile();

const fill = (count) => `
    INSERT INTO waiting_deliveries (endpoint_serial, position, group_id, type, size, stage, due_at, queued_at)
    SELECT serial, n, -1, 'user.joined', 2, 1, now(), now() FROM endpoints, generate_series(1, ${count}) n`;

test("plans that were made for an empty queue don't read all of a full one", async () => {
  await service.run("INSERT INTO users (id, role) VALUES ('usr_1', 'operator')");
  await service.run(`
    INSERT INTO endpoints (id, owner_id, kind, events, all_groups, secret, updated_at)
    VALUES ('ep_1', 'usr_1', 'inbox', '{user.joined}', true, '', now())`);
  await service.run("INSERT INTO endpoint_gates (endpoint_serial) SELECT serial FROM endpoints");
  await service.run(`
    INSERT INTO events (position, nonce, created_at, stored_at, group_id, type, data)
    SELECT n, n, now(), now(), -1, 'user.joined', '{}' FROM generate_series(1, 100) n`);
  await service.run(fill(3000));
  await service.run("DELETE FROM waiting_deliveries");
  await service.run("VACUUM ANALYZE");

  // One connection and one transaction, so that the plans are kept and nothing analyses the queue meanwhile.
  const pool = await service.pool.connect();
  const onIt = { ...service, pool: { options: {}, query: (statement) => pool.query(statement) } };
  async function pagesToDeliver() {
    const pagesRead = async () =>
      (
        await pool.query(`
          SELECT sum(pg_stat_get_xact_blocks_fetched(oid))::int AS pages FROM pg_class WHERE relname LIKE 'waiting_deliveries%'`)
      ).rows[0].pages;
    const before = await pagesRead();
    const [{ deliveries }] = await claimDue(onIt, [{ serial: 1, slots: 2, bytes: 1000 }]);
    await recordOutcomes(
      onIt,
      deliveries.map((delivery) => ({ delivery, next: { status: "cancelled" } })),
    );
    return { taken: deliveries.length, pages: (await pagesRead()) - before };
  }
  try {
    await pool.query("BEGIN; SET LOCAL plan_cache_mode = force_generic_plan");
    await pagesToDeliver();
    await pool.query(fill(50_000));
    const { taken, pages } = await pagesToDeliver();
    expect(taken).toBe(2);
    expect(pages).toBeGreaterThan(0);
    expect(pages).toBeLessThan(100);
    expect((await pool.query("SELECT count(*)::int FROM finished_deliveries")).rows).toEqual([{ count: 2 }]);
  } finally {
    await pool.query("ROLLBACK");
    pool.release();
  }
});
