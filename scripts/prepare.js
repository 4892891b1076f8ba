// Brings the checkout up to date with its sources, doing only the steps whose inputs have changed.
// It runs before anything is installed, so it imports only Node.js's own modules.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const SERVER_SOURCES = ["package.json", "package-lock.json", "tsconfig.json", "lib", "inngest"];

function node(args, env = {}) {
  return { command: process.execPath, args, env };
}

const STEPS = {
  install: {
    doing: "Installing packages",
    inputs: ["package-lock.json"],
    output: "node_modules",
    // No dependency needs its install script, and Prisma's would try to download an engine that isn't used.
    run: node([process.env.npm_execpath, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]),
  },
  client: {
    doing: "Generating the database client",
    inputs: ["package-lock.json", "prisma/schema"],
    output: "lib/platform/generated",
    // Generating doesn't use the schema engine, but downloads it unless this names a file.
    run: node(["node_modules/prisma/build/index.js", "generate", "--no-hints"], {
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      CHECKPOINT_DISABLE: "1",
    }),
  },
  server: {
    doing: "Building the server",
    inputs: [...SERVER_SOURCES, "cli", "scripts/bundle.js"],
    output: "dist",
    run: node(["scripts/bundle.js"]),
  },
  dashboard: {
    doing: "Building the dashboard",
    inputs: [
      ...SERVER_SOURCES,
      "app",
      "components",
      "i18n",
      "messages",
      "next.config.js",
      "instrumentation.ts",
      "proxy.ts",
    ],
    output: ".next",
    run: node(["node_modules/next/dist/bin/next", "build"], { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" }),
  },
};

function filesUnder(path) {
  if (!existsSync(join(root, path))) return [];
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesUnder(`${path}/${name}`));
}

function fingerprint(inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesUnder)) hash.update(file).update(readFileSync(join(root, file)));
  return hash.digest("hex");
}

/** Runs the steps in order, up to and including `last`. */
export function prepare(last) {
  for (const [name, { doing, inputs, output, run }] of Object.entries(STEPS)) {
    const stamp = join(root, output, ".prepared");
    if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== fingerprint(inputs)) {
      console.error(`${doing}…`);
      const options = { cwd: root, env: { ...process.env, ...run.env }, encoding: "utf8" };
      const { status, stdout, stderr } = spawnSync(run.command, run.args, options);
      if (status !== 0) {
        console.error(stdout, stderr);
        process.exit(1);
      }
      writeFileSync(stamp, fingerprint(inputs));
    }
    if (name === last) return;
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) prepare(process.argv[2]);
