// Next.js reloads the dashboard by itself. The rest of the server restarts when its bundle changes.
import { spawn } from "node:child_process";
import { once } from "node:events";

const bundler = spawn(process.execPath, ["scripts/bundle.js", "--watch"], { stdio: ["ignore", "pipe", "inherit"] });
await once(bundler.stdout, "data");
const server = spawn(
  process.execPath,
  ["--watch-path=dist", "--watch-preserve-output", "dist/cli.js", "serve", "--dev"],
  {
    stdio: "inherit",
  },
);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill(signal));
await once(server, "exit");
bundler.kill();
