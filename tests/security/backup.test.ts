import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { apiClient } from "../support/api";
import { createAdmin, createEndpoint, joined } from "../support/fixtures";
import { scene, serviceForTest } from "../support/scene";
import { createStorage, ENCRYPTION_KEY, ON_SERVER, runSql } from "../support/storage";
import { runCommand } from "./command";
import { folderForTest } from "./folder";

const AWKWARD_DATA = '{"user":{"id":9007199254740993},"text":"\\u0000 \\ud800 \u2028 \\n 😀 \\\\"}';

const linesOf = (file) => gunzipSync(readFileSync(file)).toString().split("\n");

async function emptyTarget() {
  const storage = ON_SERVER ? await createStorage() : undefined;
  onTestFinished(() => storage?.remove());
  return { ...(storage?.env ?? { TELM_DATA_DIR: folderForTest() }), TELM_ENCRYPTION_KEY: ENCRYPTION_KEY };
}

test("a backup moves an embedded installation to a new database with its secrets working, and refuses what is unsafe", async () => {
  // Embedded in both runs, so that the run with a server moves an installation onto it.
  const old = await serviceForTest({ env: { TELM_DATA_DIR: folderForTest() } });
  const { api, endpoint, receiver, groupId, publish, settled } = await scene(old, {
    headers: { "X-Token": "tok-123456" },
  });
  const admin = await createAdmin(old, [groupId]);
  await publish(450);
  const logged = await settled("succeeded", 450);
  await api.post(`/endpoints/${endpoint.id}/pause`);
  await api.post("/events", `{"type":"user.left","group_id":${groupId},"data":${AWKWARD_DATA}}`);

  const file = join(folderForTest(), "backup.gz");
  const refused = (pattern) => ({ code: 1, output: expect.stringMatching(pattern) });
  expect(await runCommand(["backup", file], old.env)).toEqual(refused(/service is running/));
  expect(await runCommand(["reset-password"], old.env)).toEqual(refused(/service is running/));
  await old.stop();
  expect(await runCommand(["backup", file], { TELM_DATA_DIR: folderForTest() })).toEqual(refused(/no installation/));
  expect(await runCommand(["backup", file], old.env)).toEqual({
    code: 0,
    output: expect.stringMatching(/encryption key/),
  });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(existsSync(`${file}.partial`)).toBe(false);
  expect(await runCommand(["backup", file], old.env)).toEqual(refused(/exists already/));

  const target = await emptyTarget();
  const restoreChanged = (bytes) => {
    writeFileSync(`${file}.changed`, bytes);
    return runCommand(["restore", `${file}.changed`], target);
  };
  const wrongKey = { ...target, TELM_ENCRYPTION_KEY: "k".repeat(32) };
  expect(await runCommand(["restore", file], wrongKey)).toEqual(refused(/needs the encryption key/));
  expect(await runCommand(["restore", file], old.env)).toEqual(refused(/not empty/));
  expect(await restoreChanged("plain text")).toEqual(refused(/can't be read as/));
  expect(await restoreChanged(readFileSync(file).subarray(0, -20))).toEqual(refused(/can't be read as/));
  const newer = linesOf(file).join("\n").replace('"migrations":[', '"migrations":["29990101000000_future",');
  expect(await restoreChanged(gzipSync(newer))).toEqual(refused(/newer Telm Webhooks/));

  // The failures above left nothing behind.
  expect(await runCommand(["restore", file], target)).toMatchObject({ code: 0 });
  expect(await runCommand(["backup", `${file}.again`], target)).toMatchObject({ code: 0 });
  const rowsOf = (path) =>
    linesOf(path)
      .filter((line) => line.startsWith("["))
      .sort();
  expect(rowsOf(`${file}.again`)).toEqual(rowsOf(file));

  const moved = await serviceForTest({ env: target });
  expect(await moved.operator.get(`/deliveries/${logged.id}`)).toEqual(logged);
  await moved.operator.post(`/endpoints/${endpoint.id}/enable`);
  await expect.poll(() => receiver.requests.length).toBe(451);
  const { body, headers } = receiver.requests[450];
  expect(new Webhook(endpoint.secret).verify(body, headers).type).toBe("user.left");
  expect(body).toContain(AWKWARD_DATA);
  expect(headers["x-token"]).toBe("tok-123456");
  // The admin's key still opens its account, and the endpoints' sequence goes on from where it was.
  await createEndpoint(apiClient(moved.url, admin.key), { url: receiver.url });
}, 240_000);

test.runIf(ON_SERVER)("a backup of a busy server is one moment, and restores into the embedded database", async () => {
  const service = await serviceForTest();
  const { api, groupId, publish } = await scene(service);
  await publish(1000);
  const file = join(folderForTest(), "backup.gz");
  let result: { code: number } | undefined;
  void runCommand(["backup", file], service.env).then((ended) => {
    result = ended;
  });
  while (!result) await api.post("/events", joined(groupId));
  expect(result.code).toBe(0);

  const counts = {};
  let table = "";
  for (const line of linesOf(file).slice(1, -1)) {
    if (line.startsWith("{")) table = JSON.parse(line).table;
    counts[table] = (counts[table] ?? -1) + 1;
  }
  expect(counts.waiting_deliveries + counts.finished_deliveries).toBe(counts.events);
  expect(counts.attempts).toBe(counts.finished_deliveries);
  const tables = await runSql(service.env.DATABASE_URL, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  expect(tables.map(({ tablename }) => tablename).filter((name) => !(name in counts))).toEqual(["_prisma_migrations"]);

  const target = { TELM_DATA_DIR: folderForTest(), TELM_ENCRYPTION_KEY: ENCRYPTION_KEY };
  expect(await runCommand(["restore", file], target)).toMatchObject({ code: 0 });
});
