// Steady traffic for many retention periods. SOAK_MINUTES and SOAK_RATE (events a second) change it.
import { randomBytes, randomInt } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { joined } from "../support/fixtures";
import { scene, serviceForTest } from "../support/scene";
import { runSql } from "../support/storage";

const MINUTES = Number(process.env.SOAK_MINUTES ?? 12);
const RATE = Number(process.env.SOAK_RATE ?? 200);

function folderBytes(folder) {
  const sizeOf = (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return readdirSync(folder, { recursive: true }).reduce((total, name) => total + sizeOf(name), 0);
}

async function measure({ TELM_DATA_DIR: folder, DATABASE_URL: url }) {
  if (url)
    return { data: (await runSql(url, "SELECT pg_database_size(current_database())::float8 AS size"))[0].size, wal: 0 };
  const wal = folderBytes(join(folder, "postgres", "pg_wal"));
  return { data: folderBytes(folder) - wal, wal };
}

test("disk use levels off", async () => {
  const service = await serviceForTest({ longRunning: true, env: { TELM_RETENTION: "1m" } });
  let attempts = 0;
  const { api, groupId, receiver } = await scene(service, { answer: () => (++attempts % 20 === 0 ? 500 : 200) });
  const event = () =>
    joined(groupId, 1, { data: { user: { id: randomInt(1e6) }, text: randomBytes(350).toString("hex") } });
  const start = Date.now();
  const totals = [];
  console.log("minute   events  attempts  data MB  WAL MB  slowest publish ms");
  for (let second = 1, slowest = 0; second <= MINUTES * 60; second++) {
    const sent = Date.now();
    await api.post("/events", Array.from({ length: RATE }, event));
    slowest = Math.max(slowest, Date.now() - sent);
    receiver.requests.length = 0;
    await setTimeout(start + second * 1000 - Date.now());
    if (second % 60 !== 0) continue;
    const { data, wal } = await measure(service.env);
    totals.push(data + wal);
    const columns = [
      [second / 60, 6],
      [second * RATE, 9],
      [attempts, 10],
      [data / 1e6, 9],
      [wal / 1e6, 8],
      [slowest, 20],
    ];
    console.log(columns.map(([value, width]) => value.toFixed(0).padStart(width)).join(""));
    slowest = 0;
  }
  const third = Math.floor(totals.length / 3);
  expect(attempts).toBeGreaterThan(MINUTES * 60 * RATE);
  // Steady growth would make this half as much again.
  expect(Math.max(...totals.slice(-third))).toBeLessThan(1.2 * Math.max(...totals.slice(0, -third)));
});
