import { execFile } from "node:child_process";
import { tmpdir } from "node:os";
import { CLI } from "../support/service";

export function runCommand(args, env) {
  return new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...args], { cwd: tmpdir(), env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}
