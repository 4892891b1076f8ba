// Runs the named parts of the benchmark, or all of them. docs/performance.md explains each figure.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { startPostgres } from "../tests/support/postgres.js";
import { delay, isolation } from "./delay.js";
import { bulkWork, views } from "./history.js";
import { inngest } from "./inngest.js";
import { bulk, shapes, variations } from "./throughput.js";

const PARTS = { bulk, shapes, variations, delay, isolation, views, "bulk-work": bulkWork, inngest };

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (chosen.some((name) => !(name in PARTS))) {
  console.error(`Usage: npm run bench [-- PART…], where a part is one of: ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

function report(work, measured, target, met) {
  console.log(`| ${work} | ${measured} | ${target ? `${target}: ${met ? "met" : "MISSED"}` : ""} |`);
}

const postgres = await startPostgres();
const context = { serverUrl: postgres.url, report, found: {}, folder: mkdtempSync(join(tmpdir(), "telm-bench-")) };
process.on("SIGINT", () => process.exit(130));
process.on("exit", () => {
  postgres.close();
  rmSync(context.folder, { recursive: true });
});

console.log(
  `Node.js ${process.version}, ${cpus().length} cores (${process.arch})\n\n| Work | Measured | Target |\n|---|---|---|`,
);
for (const name of chosen) await PARTS[name](context);
process.exit(0);
