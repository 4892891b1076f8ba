import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chownSync, cpSync, mkdirSync, mkdtempSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "vitest";
import { createEndpoint, joined } from "../support/fixtures";
import { readJournal } from "../support/journal";
import { startReceiver } from "../support/receiver";
import { startService } from "../support/service";
import { createStorage, runSql } from "../support/storage";
import { onOwnServer } from "./installation";

const MIB = 1024 * 1024;
const PATIENCE = { timeout: 60_000, interval: 200 };

/** A service's traffic, with the check that ends each test: all that was accepted arrives, at no cost in attempts. */
async function traffic(service, { expect, onTestFinished }) {
  const api = service.operator;
  const receiver = await startReceiver();
  onTestFinished(() => receiver.close());
  await createEndpoint(api, { url: receiver.url });
  const accepted = [];
  const health = async () => (await fetch(`${service.url}/healthz`)).status;
  async function publish(bytes = 0) {
    const data = { user: { id: 1 }, noise: randomBytes(bytes / 2).toString("hex") };
    const reply = await api.call("POST", "/events", joined(-1, 1, { data }));
    expect([202, 503], reply.text).toContain(reply.status);
    if (reply.status === 202) accepted.push(...reply.json.ids);
    else expect([reply.json.code, reply.headers.has("retry-after")]).toEqual(["unavailable", true]);
    return reply.status;
  }
  return {
    receiver,
    health,
    publish,
    /** Leaves one request unanswered, and gives its response. */
    async holdRequest() {
      const held = new Promise((resolve) => {
        receiver.answer = (_request, response) => void resolve(response);
      });
      await publish();
      const response = await held;
      receiver.answer = 200;
      return response;
    },
    async expectRecovery() {
      await expect.poll(health, PATIENCE).toBe(200);
      expect(await publish()).toBe(202);
      await expect.poll(async () => (await api.get("/deliveries?status=pending")).data, PATIENCE).toEqual([]);
      const arrived = receiver.requests.map(({ headers }) => headers["x-telm-event-id"]);
      expect(arrived).toEqual(expect.arrayContaining(accepted));
      expect((await readJournal(api)).events.map(({ id }) => id)).toEqual(expect.arrayContaining(accepted));
      expect(receiver.requests.filter(({ headers }) => headers["x-telm-attempt"] !== "1")).toEqual([]);
    },
  };
}

/** A small disk of its own. Mounting one takes root, so without that the test is skipped. */
function mountSmallDisk({ onTestFinished, skip }) {
  const folder = mkdtempSync(join(tmpdir(), "telm-disk-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  skip(spawnSync("mount", ["-t", "tmpfs", "-o", "size=160m", "tmpfs", folder]).status !== 0, "no tmpfs can be mounted");
  onTestFinished(() => void spawnSync("umount", [folder]));
  const ballast = join(folder, "ballast");
  return {
    folder,
    fill(bytesLeft = 0) {
      try {
        writeFileSync(ballast, Buffer.alloc(160 * MIB));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
      truncateSync(ballast, statSync(ballast).size - Math.floor(bytesLeft));
    },
    free: () => rmSync(ballast),
  };
}

async function expectFullDiskSurvived(service, disk, context) {
  const { publish, health, expectRecovery } = await traffic(service, context);
  await publish();
  disk.fill();
  await context.expect.poll(() => publish(100_000), PATIENCE).toBe(503);
  context.expect(await health()).toBe(503);
  disk.free();
  await expectRecovery();
}

async function embeddedOn(disk, { onTestFinished }) {
  const [storage, TELM_DATA_DIR] = [await createStorage(""), join(disk.folder, "data")];
  cpSync(storage.env.TELM_DATA_DIR, TELM_DATA_DIR, { recursive: true });
  storage.remove();
  const service = await startService({ env: { TELM_DATA_DIR } });
  onTestFinished(() => service.stop("SIGKILL"));
  return service;
}

// They spend most of their time waiting for deadlines.
describe.concurrent("publishing and /healthz answer 503, and the service recovers by itself, when", () => {
  test("the server is down", async (context) => {
    const { service, postgres } = await onOwnServer(context.onTestFinished);
    const { receiver, publish, health, holdRequest, expectRecovery } = await traffic(service, context);
    const response = await holdRequest();
    postgres.stop();
    response.end();
    context.expect([await publish(), await health()]).toEqual([503, 503]);
    postgres.start();
    await expectRecovery();
    // The outcome was kept through the outage, so only the event published after it has been added.
    context.expect(receiver.requests).toHaveLength(2);
  });

  test("the server goes silent", async (context) => {
    const { service, link } = await onOwnServer(context.onTestFinished, { TELM_TIMEOUT: "2m" });
    const { publish, health, holdRequest, expectRecovery } = await traffic(service, context);
    await Promise.all(Array.from({ length: 30 }, () => service.operator.get("/groups")));
    const response = await holdRequest();
    link.silence();
    response.end();
    context.expect(await Promise.all([publish(), health()])).toEqual([503, 503]);
    link.mend();
    await expectRecovery();
  });

  test("the server's disk is full", async (context) => {
    const disk = mountSmallDisk(context);
    const { service } = await onOwnServer(context.onTestFinished, {}, async ({ url, folder }) => {
      const [space, { uid, gid }] = [join(disk.folder, "space"), statSync(folder)];
      mkdirSync(space);
      chownSync(space, uid, gid);
      await runSql(url, `CREATE TABLESPACE small LOCATION '${space}'`);
      await runSql(url, "CREATE DATABASE telm TABLESPACE small");
      return "telm";
    });
    await expectFullDiskSurvived(service, disk, context);
  });

  test("the embedded database's disk is full", async (context) => {
    const disk = mountSmallDisk(context);
    await expectFullDiskSurvived(await embeddedOn(disk, context), disk, context);
  });

  test("the embedded database panics for want of space for its log", async (context) => {
    const disk = mountSmallDisk(context);
    const service = await embeddedOn(disk, context);
    const { publish, expectRecovery } = await traffic(service, context);
    // Room for events, but not for the log's next file, which takes 16 MiB.
    disk.fill(15.9 * MIB);
    await context.expect.poll(() => publish(250_000), { ...PATIENCE, interval: 1 }).toBe(503);
    await context.expect.poll(() => service.output.includes("PANIC")).toBe(true);
    disk.free();
    await expectRecovery();
  });
});

test.concurrent("a request that a kill cut short is made again within 30 s of the restart", async (context) => {
  const { service } = await onOwnServer(context.onTestFinished);
  const { receiver, holdRequest, expectRecovery } = await traffic(service, context);
  await holdRequest();
  await service.stop("SIGKILL");
  await service.start();
  await context.expect.poll(() => receiver.requests, { timeout: 30_000 }).toHaveLength(2);
  await expectRecovery();
});
