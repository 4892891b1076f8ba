import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CLI } from "../support/service";

export function folderForTest() {
  const folder = mkdtempSync(join(tmpdir(), "telm-folder-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Runs a program in a process group of its own, which is ended with the test. */
export function processForTest(command, args, options = {}) {
  const child = spawn(command, args, { ...options, detached: true });
  const running = {
    child,
    stdout: "",
    stderr: "",
    /** Its exit code, once everything that shares its output has ended too. */
    exited: once(child, "close").then(([code]) => code),
    signalGroup: (signal) => process.kill(-child.pid, signal),
    printed: (pattern, timeout = 60_000) =>
      expect.poll(() => running.stdout + running.stderr, { timeout, interval: 100 }).toMatch(pattern),
  };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      running[name] += chunk;
    });
  }
  onTestFinished(async () => {
    try {
      running.signalGroup("SIGKILL");
    } catch {}
    await running.exited;
  });
  return running;
}

/** Runs the built command against an installation. */
export function commandForTest({ url }, key, ...args) {
  return processForTest(process.execPath, [CLI, ...args], { cwd: tmpdir(), env: { TELM_URL: url, TELM_API_KEY: key } });
}
