// Writes the migration from the last commit's schema to the working tree's.
// It uses Prisma's WebAssembly engine, because the native one is a download that not every machine can make.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";

const name = process.argv[2];
if (!/^[a-z_]+$/.test(name ?? "") || !process.env.DATABASE_URL) {
  console.error("Usage: DATABASE_URL=<any PostgreSQL server> npm run migration -- name_in_snake_case");
  process.exit(2);
}

const wasm = readFileSync("node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm");
const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings });
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

const git = (...args) => execFileSync("git", args, { encoding: "utf8" });
const committed = git("ls-tree", "--name-only", "HEAD", "prisma/schema/")
  .split("\n")
  .filter(Boolean)
  .map((path) => ({ path, content: git("show", `HEAD:${path}`) }));
const edited = readdirSync("prisma/schema")
  .map((file) => `prisma/schema/${file}`)
  .map((path) => ({ path, content: readFileSync(path, "utf8") }));

// The engine connects only to learn the server's version, and changes nothing there.
const engine = await bindings.SchemaEngine.new(
  { datamodels: edited.map(({ path, content }) => [path, content]) },
  () => {},
  bindMigrationAwareSqlAdapterFactory(new PrismaPg(process.env.DATABASE_URL)),
);
const { stdout } = await engine.diff({
  from: committed.length > 0 ? { tag: "schemaDatamodel", files: committed } : { tag: "empty" },
  to: { tag: "schemaDatamodel", files: edited },
  script: true,
  exitCode: null,
  filters: { externalTables: [], externalEnums: [] },
});

const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${name}`;
mkdirSync(folder);
writeFileSync(`${folder}/migration.sql`, stdout);
console.log(`Wrote ${folder}/migration.sql`);
