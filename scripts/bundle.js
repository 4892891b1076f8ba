// Bundles the command, the embedded database's thread and the verify export into dist/. --watch keeps them up to date.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { context } from "esbuild";

rmSync("dist", { recursive: true, force: true });
const bundler = await context({
  entryPoints: {
    cli: "cli/main.ts",
    "database-worker": "lib/platform/embedded/worker.ts",
    verify: "lib/protocol/verify.ts",
  },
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
const declarations = "--ignoreConfig --noCheck --declaration --emitDeclarationOnly --types node --outDir dist/types";
execFileSync(
  process.execPath,
  ["node_modules/typescript/bin/tsc", ...declarations.split(" "), "lib/protocol/verify.ts"],
  { stdio: "inherit" },
);
console.log("Bundled.");
if (process.argv.includes("--watch")) await bundler.watch();
else await bundler.dispose();
