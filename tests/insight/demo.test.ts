import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { apiClient } from "../support/api";
import { freePort } from "../support/ports";
import { CLI } from "../support/service";

test("the demo ignores a real installation's settings, delivers its traffic, and leaves nothing behind", async () => {
  const [port, cwd] = [await freePort(), mkdtempSync(join(tmpdir(), "telm-test-"))];
  // Each of these would stop the start if it were read.
  writeFileSync(
    join(cwd, ".env"),
    "DATABASE_URL=bad\nINNGEST_BASE_URL=bad\nSMTP_URL=bad\nTELEGRAM_BOT_TOKEN=bad\nTELM_DATA_DIR=./data\n",
  );
  const child = spawn(process.execPath, [CLI, "demo", "--api-only"], { cwd, env: { PORT: String(port), TMPDIR: cwd } });
  onTestFinished(() => {
    child.kill("SIGKILL");
    rmSync(cwd, { recursive: true, force: true });
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  await expect.poll(() => output, { timeout: 90_000 }).toContain("Ctrl+C");
  expect(output).toMatch(/E-mail: +demo@example.com\s+Password: +\w{12}/);
  expect(output).not.toContain("one-time link");
  const folder = /embedded, in (.+)/.exec(output)[1];
  expect(existsSync(folder)).toBe(true);

  const api = apiClient(`http://127.0.0.1:${port}`, /API key: +(\S+)/.exec(output)[1]);
  expect((await api.get("/groups")).data).toHaveLength(4);
  const health = async (path) => (await api.get("/endpoints")).data.find(({ url }) => url.endsWith(path)).health;
  await expect.poll(async () => (await health("/healthy")).last_status_code).toBe(200);
  await expect.poll(async () => (await health("/dead")).last_status_code).toBe(502);
  await expect.poll(async () => (await health("/flaky")).last_attempt_at, { timeout: 30_000 }).not.toBeNull();

  child.kill("SIGINT");
  expect((await once(child, "close"))[0]).toBe(0);
  expect(output).not.toMatch(/could not be published|Warning/);
  expect(readdirSync(cwd)).toEqual([".env"]);
}, 150_000);
