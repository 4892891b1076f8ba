// Brings the checkout up to date with its sources, doing only the steps whose inputs have changed.
// Usage: node scripts/prepare.js STEP, which runs the steps up to that one, or `package` as npm's prepare script.
// It runs before anything is installed, so it imports only Node.js's own modules.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const SERVER_SOURCES = ["package.json", "package-lock.json", "tsconfig.json", "lib", "inngest"];
const PAGE_SOURCES = ["app", "components", "examples", "i18n", "messages", "instrumentation.ts", "proxy.ts"];

const STEPS = {
  install: {
    doing: "Installing packages",
    inputs: ["package-lock.json"],
    output: "node_modules",
    // No dependency needs its install script, and Prisma's would try to download an engine that isn't used.
    args: [process.env.npm_execpath, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
    // The flags of an outer `npm pack --dry-run` or `npm install --global` reach this npm through its environment.
    env: { npm_config_dry_run: "false", npm_config_global: "false" },
  },
  client: {
    doing: "Generating the database client",
    inputs: ["package-lock.json", "prisma/schema"],
    output: "lib/platform/generated",
    args: ["node_modules/prisma/build/index.js", "generate", "--no-hints"],
    // Generating doesn't use the schema engine, but downloads it unless this names a file.
    env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
  },
  server: {
    doing: "Building the server",
    inputs: [...SERVER_SOURCES, "cli", "scripts/bundle.js"],
    output: "dist",
    args: ["scripts/bundle.js"],
  },
  dashboard: {
    doing: "Building the dashboard",
    inputs: [...SERVER_SOURCES, ...PAGE_SOURCES, "next.config.js", "postcss.config.js", "scripts/build-dashboard.js"],
    output: ".next",
    args: ["scripts/build-dashboard.js"],
  },
};

function filesUnder(path) {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesUnder(`${path}/${name}`));
}

function fingerprint({ inputs }) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesUnder)) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

const stampOf = ({ output }) => join(output, ".prepared");

function update(step) {
  // Taken before the step runs, so that a file edited meanwhile counts as changed next time.
  const current = fingerprint(step);
  if (existsSync(stampOf(step)) && readFileSync(stampOf(step), "utf8") === current) return;
  // A step that fails leaves its output half made, and undoing the edit must not make that look current.
  rmSync(stampOf(step), { force: true });
  console.error(`${step.doing}…`);
  const options = { env: { ...process.env, ...step.env }, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY };
  const { status, stdout, stderr } = spawnSync(process.execPath, step.args, options);
  if (status !== 0) {
    console.error(stdout, stderr);
    process.exit(1);
  }
  writeFileSync(stampOf(step), current);
}

function updateThrough(last) {
  for (const [name, step] of Object.entries(STEPS)) {
    update(step);
    if (name === last) return;
  }
}

/** npm runs `prepare` to pack or to install from git, which need a build, and after installing here, which doesn't. */
function preparePackage() {
  const { npm_command, npm_config_local_prefix, npm_config_global } = process.env;
  const isInstallHere =
    /^(ci|install)/.test(npm_command) && !npm_config_global && realpathSync(npm_config_local_prefix) === process.cwd();
  if (!isInstallHere) return updateThrough("dashboard");
  const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  rmSync(stampOf(STEPS.install), { force: true });
  if (Object.keys(devDependencies).every((name) => existsSync(join("node_modules", name)))) {
    writeFileSync(stampOf(STEPS.install), fingerprint(STEPS.install));
  }
}

if (process.argv[2] === "package") preparePackage();
else updateThrough(process.argv[2]);
