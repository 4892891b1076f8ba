import { readdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { alterDatabase } from "../support/alter-database";
import { createAdmin } from "../support/fixtures";
import { scene, serviceForFile, serviceForTest } from "../support/scene";
import { createStorage, ON_SERVER, runSql } from "../support/storage";

const service = serviceForFile({ env: { TELM_LOG_LEVEL: "debug" } });

const readMetrics = (key) => fetch(`${service.url}/metrics`, { headers: { authorization: `Bearer ${key}` } });

test("metrics show the backlog, its age, outcomes and delay, to an operator only, and the log is JSON", async () => {
  const { api, endpoint, receiver, publish, settled } = await scene(service, {
    answer: () => (receiver.requests.length === 1 ? 500 : 200),
  });
  await publish();
  const { id } = await settled("succeeded");
  await api.post(`/endpoints/${endpoint.id}/pause`);
  await publish(3);
  const slow = await scene(service, { rate_limit: 0.01 });
  await slow.publish(3);
  await slow.settled("succeeded");

  const metrics = await (await readMetrics(api.key)).text();
  expect(metrics).toContain('telm_backlog{status="held"} 3\n');
  expect(metrics).toContain('telm_backlog{status="pending"} 2\n');
  expect(metrics).toContain('telm_attempts_total{outcome="succeeded"} 2\n');
  expect(metrics).toMatch(/^telm_attempts_total{outcome="(?!succeeded)\w+"} 1$/m);
  expect(metrics).toContain("telm_delivery_delay_seconds_count 2\n");
  expect(metrics).toMatch(/^telm_oldest_due_age_seconds \d/m);
  expect((await readMetrics((await createAdmin(service)).key)).status).toBe(403);
  expect((await readMetrics("unknown")).status).toBe(401);

  const afterBanner = service.output.slice(service.output.lastIndexOf("\n\n")).trim().split("\n");
  expect(afterBanner.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: "debug", time: expect.stringMatching(/Z$/), delivery: id, statusCode: 500 }),
  );
});

test("an older version refuses a newer database", async () => {
  const upgrade = alterDatabase(
    service,
    "INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('x', '', '29990101000000_future', now())",
  );
  const restart = upgrade.then(() => service.stop()).then(() => service.start());
  await expect(restart).rejects.toThrow(/Exited with 1: .*newer Telm Webhooks/s);
});

test.runIf(ON_SERVER)("instances that start together on an empty database migrate it once", async () => {
  const { env, remove } = await createStorage();
  onTestFinished(() => remove());
  // Defaults that some servers have, and that the service must not inherit.
  const { username, pathname } = new URL(env.DATABASE_URL);
  await runSql(
    env.DATABASE_URL,
    `CREATE SCHEMA "${username}"; ALTER DATABASE ${pathname.slice(1)} SET default_transaction_isolation = serializable`,
  );
  const instances = await Promise.all([1, 2, 3].map(() => serviceForTest({ env })));
  const applied = await runSql(env.DATABASE_URL, "SELECT migration_name FROM _prisma_migrations ORDER BY 1");
  expect(applied.map((row) => row.migration_name)).toEqual(
    readdirSync("prisma/migrations").filter((name) => /^\d/.test(name)),
  );
  for (const { operator } of instances) expect((await operator.get("/users")).data).toHaveLength(1);
});
