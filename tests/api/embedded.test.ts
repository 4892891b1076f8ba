import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { createPool } from "@/lib/platform/database";
import { startEmbeddedDatabase } from "@/lib/platform/embedded/connection";
import { createLogger } from "@/lib/platform/logger";
import { joined } from "../support/fixtures";
import { serviceForTest } from "../support/scene";
import { startService } from "../support/service";
import { createStorage, ON_SERVER } from "../support/storage";

const fileAt = (path) => fileURLToPath(new URL(path, import.meta.url));

describe.skipIf(ON_SERVER)("the embedded database", () => {
  test("is private, synced before it answers, held by one process, and recovers from a crash", async () => {
    const parent = mkdtempSync(join(tmpdir(), "telm-fresh-"));
    onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
    const [folder, log] = [join(parent, "data"), join(parent, "fsyncs")];
    const takeSynced = () => {
      const paths = readFileSync(log, "utf8").split("\n");
      writeFileSync(log, "");
      return paths;
    };
    const isWal = (path) => /pg_wal.[0-9A-F]{24}$/.test(path);
    // What a crash in the middle of the first start leaves.
    mkdirSync(join(folder, "postgres.new"), { recursive: true });
    writeFileSync(join(folder, "postgres.new", "PG_VERSION"), "18");

    const tracing = {
      NODE_OPTIONS: `--require ${JSON.stringify(fileAt("../support/trace-fsync.cjs"))}`,
      TEST_FSYNC_LOG: log,
    };
    const service = await serviceForTest({ env: { TELM_DATA_DIR: folder, TELM_ENCRYPTION_KEY: "", ...tracing } });
    const made = [
      "",
      "encryption-key.new",
      "postgres.new",
      "postgres.new/PG_VERSION",
      "postgres.new/global/pg_control",
    ];
    expect(takeSynced()).toEqual(expect.arrayContaining(made.map((name) => join(folder, name))));
    expect(statSync(folder).mode & 0o077).toBe(0);
    expect(statSync(join(folder, "encryption-key")).mode & 0o077).toBe(0);

    await expect(startService({ env: { TELM_DATA_DIR: folder } })).rejects.toThrow(
      /Exited with 1: Another Telm Webhooks process is using/,
    );

    for (let member = 1; member <= 5; member++) {
      takeSynced();
      await service.operator.post("/events", joined(-1, member));
      expect(takeSynced().some(isWal)).toBe(true);
    }

    await service.stop("SIGKILL");
    await service.start();
    expect(takeSynced()).toContain(join(folder, "postgres", "global", "pg_control"));
    expect((await service.operator.get("/journal")).data).toHaveLength(5);
  });

  test("gives a new connection nothing of the last one's, and comes back after a PANIC", async () => {
    const storage = await createStorage();
    const folder = join(storage.env.TELM_DATA_DIR, "postgres");
    const database = await startEmbeddedDatabase(fileAt("../../dist/database-worker.js"), folder);
    const pool = createPool(database.connection, createLogger("silent"));
    onTestFinished(async () => {
      await pool.end();
      await database.close();
      storage.remove();
    });
    const numbers = async () => (await pool.query({ name: "numbers", text: "SELECT n FROM numbers ORDER BY n" })).rows;
    await pool.query("CREATE TABLE numbers (n int)");

    const endings = {
      destroyed: (client) => client.release(true),
      "given back": (client) => client.release(),
      failed: (client) => client.query("SELECT 1 / 0").catch(() => client.release(true)),
      "cut with a reply on its way": (client) => {
        client.query("SELECT 'late' AS n").catch(() => {});
        client.release(true);
      },
    };
    for (const [name, end] of Object.entries(endings)) {
      const client = await pool.connect();
      await client.query("BEGIN; INSERT INTO numbers VALUES (0)");
      await end(client);
      expect(await numbers(), name).toEqual([]);
    }

    await pool.query("INSERT INTO numbers VALUES (1)");
    // Postgres panics when a checkpoint can't open its control file.
    const control = join(folder, "global", "pg_control");
    const saved = readFileSync(control);
    rmSync(control);
    await expect(pool.query("CHECKPOINT")).rejects.toThrow(/The embedded database stopped: .*PANIC/);
    writeFileSync(control, saved);
    await expect.poll(numbers).toEqual([{ n: 1 }]);
  });
});
