// Bundles the command and the embedded database's thread into dist/. With --watch it keeps them up to date.
import { rmSync } from "node:fs";
import { context } from "esbuild";

rmSync("dist", { recursive: true, force: true });
const bundler = await context({
  entryPoints: { cli: "cli/main.ts", "database-worker": "lib/platform/embedded/worker.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20.19",
  logLevel: "warning",
});
await bundler.rebuild();
console.log("Bundled.");
if (process.argv.includes("--watch")) await bundler.watch();
else await bundler.dispose();
