// Builds the dashboard so that it can be packed. Turbopack reaches external packages through links with hashed names
// in .next/node_modules. npm packs no links, so the packages' own names are put back.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const LINKS = ".next/node_modules";

execFileSync(process.execPath, ["node_modules/next/dist/bin/next", "build"], {
  stdio: "inherit",
  env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" },
});

const links = (existsSync(LINKS) ? readdirSync(LINKS) : []).flatMap((name) =>
  name.startsWith("@") ? readdirSync(join(LINKS, name)).map((inner) => `${name}/${inner}`) : name,
);
for (const file of readdirSync(".next/server", { recursive: true }).filter((name) => name.endsWith(".js"))) {
  const path = join(".next/server", file);
  const built = readFileSync(path, "utf8");
  const portable = links.reduce((code, link) => code.replaceAll(link, link.replace(/-[0-9a-f]{16}$/, "")), built);
  if (portable !== built) writeFileSync(path, portable);
}
// So that a checkout runs the same code as an installed package.
rmSync(LINKS, { recursive: true, force: true });
