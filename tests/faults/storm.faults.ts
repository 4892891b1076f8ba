// FAULTS_SEED repeats a run's choices, though not its timing. FAULTS=short is the form that CI runs.
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "vitest";
import { createEndpoint, createGroup, joined } from "../support/fixtures";
import { startService } from "../support/service";
import { createStorage } from "../support/storage";
import { audit } from "./audit";
import { onOwnServer } from "./installation";
import { chance, startReceivers } from "./receivers";

const SEED = process.env.FAULTS_SEED || String(randomInt(2 ** 32));
const [EVENTS, KILLS] = process.env.FAULTS === "short" ? [4000, 4] : [100_000, 50];
/** A kill leaves its endpoints' slots leased for a while, so each round moves on to endpoints that can be busy. */
const GROUPS = 12;
const PUBLISHERS = 4;
const PATIENCE = { timeout: 180_000, interval: 20 };

console.log(`FAULTS_SEED=${SEED}`);

/** Publishes until `isEnough` of the count accepted. A keyed batch is repeated until it is accepted; any other gets one try. */
async function publishRound(api, groupId, isEnough, batches) {
  let accepted = 0;
  async function publisher() {
    while (!isEnough(accepted)) {
      const number = batches.length;
      const size = Math.ceil(chance(SEED, "size", number) ** 3 * 100);
      const batch = { members: Array.from({ length: size }, (_, index) => number * 100 + index), ids: undefined };
      const keyed = chance(SEED, "keyed", number) < 0.5;
      const events = batch.members.map((member) => joined(groupId, member, { idempotency_key: keyed ? member : null }));
      batches.push(batch);
      do {
        const reply = await api.call("POST", "/events", events).catch(() => undefined);
        if (reply && reply.status !== 202 && reply.status !== 503) throw new Error(`Publishing answered ${reply.text}`);
        batch.ids = reply?.json.ids;
        await sleep(batch.ids ? 20 : 250);
      } while (keyed && !batch.ids);
      accepted += batch.ids?.length ?? 0;
    }
  }
  await Promise.all(Array.from({ length: PUBLISHERS }, publisher));
}

async function install(database, onTestFinished) {
  if (database === "server") return onOwnServer(onTestFinished);
  const storage = await createStorage("");
  onTestFinished(() => storage.remove());
  const service = await startService({ env: storage.env, longRunning: true });
  onTestFinished(() => service.stop("SIGKILL"));
  return { service };
}

test.concurrent.for(["embedded", "server"])(
  `nothing accepted is lost in ${KILLS} kills: %s`,
  async (database, { expect, onTestFinished }) => {
    const { service, postgres, link } = await install(database, onTestFinished);
    const api = service.operator;
    const receivers = await startReceivers(SEED);
    onTestFinished(() => Promise.all([receivers.steady.close(), receivers.flaky.close()]));
    const [groups, kinds, batches, committedAt] = [[], new Map(), [], new Map()];
    while (groups.length < GROUPS) {
      groups.push(await createGroup(service));
      for (const kind of ["steady", "flaky"]) {
        kinds.set((await createEndpoint(api, { url: receivers[kind].url, group_ids: groups.slice(-1) })).id, kind);
      }
    }

    const faults = { kills: 0, killsWhileStarting: 0, databaseRestarts: 0, databaseCuts: 0 };
    async function awaitTraffic(...label) {
      const busy = receivers.requestCount + 1 + (chance(SEED, ...label) * EVENTS) / KILLS / 4;
      await expect.poll(() => receivers.requestCount, PATIENCE).toBeGreaterThan(busy);
    }
    async function strike(round) {
      const { json } = await api.call("GET", "/deliveries?status=succeeded&limit=200");
      for (const { id } of json.data ?? []) committedAt.set(id, committedAt.get(id) ?? Date.now());
      if (link) {
        await awaitTraffic("cut", round);
        link.cut();
        faults.databaseCuts++;
      }
      if (postgres && round % 4 === 1) {
        postgres.stop(round % 8 === 1 ? "immediate" : "fast");
        postgres.start();
        faults.databaseRestarts++;
      }
      await awaitTraffic("kill", round);
      await service.stop("SIGKILL");
      faults.kills++;
      if (round % 5 === 2) {
        const starting = service.start().catch(() => {});
        await sleep(200 + chance(SEED, "starting", round) * 1500);
        await Promise.all([service.stop("SIGKILL"), starting]);
        faults.killsWhileStarting++;
      }
      await service.start();
    }

    const startedAt = Date.now();
    for (let round = 0; round < KILLS; round++) {
      let struck = false;
      const groupId = groups[round % GROUPS];
      await Promise.all([
        strike(round).then(() => {
          struck = true;
        }),
        publishRound(api, groupId, (accepted) => struck && accepted >= EVENTS / KILLS, batches),
      ]);
      if (faults.kills % 10 === 0) console.log(`${database}: ${faults.kills} kills so far`);
    }
    const calmAt = Date.now();
    const pending = async () => (await api.get("/deliveries?status=pending&limit=1")).data;
    await expect.poll(pending, { ...PATIENCE, interval: 250 }).toEqual([]);
    const seconds = { storm: (calmAt - startedAt) / 1000, drain: (Date.now() - calmAt) / 1000 };

    const result = await audit(api, { batches, kinds, seen: receivers.seen, committedAt });
    console.log(database, JSON.stringify({ seed: SEED, ...faults, ...result.figures, seconds }));
    expect(result.faults.slice(0, 5), `${result.faults.length} faults`).toEqual([]);
    expect(result.figures.accepted).toBeGreaterThanOrEqual(EVENTS);
    expect(result.figures.failed).toBeGreaterThan(0);
    expect(committedAt.size).toBeGreaterThan(0);
  },
);
