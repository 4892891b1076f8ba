import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../support/service";
import { folderForTest, processForTest } from "./process";

const run = (args, cwd = folderForTest(), env = {}) => processForTest(process.execPath, [CLI, ...args], { cwd, env });

test.for(["serve", "demo", "backup", "restore", "reset-password", "listen", "send"])("%s has help", async (name) => {
  const command = run([name, "--help"]);
  expect(await command.exited).toBe(0);
  expect(command.stdout).toContain(`Usage: telm-webhooks ${name}`);
});

test("a misspelt command fails, and starts nothing", async () => {
  expect(await run(["lisen"]).exited).toBe(1);
});

test("a .env file is read as people save it, and the environment comes first", async () => {
  const folder = folderForTest();
  writeFileSync(join(folder, ".env"), "\uFEFFPORT=http\r\n  \r\nTELM_TIMEOUT=15\r\n\t# A note\r\nTELM_RETENTION=1");
  const command = run(["serve"], folder, { TELM_RETENTION: "1d" });
  expect(await command.exited).toBe(1);
  expect(command.stderr.match(/^\w+/gm)).toEqual(["PORT", "TELM_TIMEOUT"]);
});
