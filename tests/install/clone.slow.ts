import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUILD_MS, expectInstallable, expectWorking, git, repositoryForTest, run, serve } from "./steps";

function edit(file, before, after) {
  const content = readFileSync(file, "utf8");
  expect(content).toContain(before);
  writeFileSync(file, content.replace(before, after));
}

async function expectReloading(clone) {
  const service = await serve(clone, "npm", "run", "dev");
  const text = async (path) => (await fetch(service.url + path)).text();
  const patience = { timeout: BUILD_MS, interval: 500 };
  expect(await text("/sign-in")).not.toContain("Edited page");
  edit(join(clone, "app/layout.tsx"), "<body>", "<body>Edited page");
  await expect.poll(() => text("/sign-in"), patience).toContain("Edited page");
  edit(join(clone, "lib/accounts/authenticate.ts"), "Send an API key", "Edited code");
  await expect.poll(() => text("/api/v1/groups"), patience).toContain("Edited code");
  service.child.kill("SIGTERM");
  expect(await service.exited).toBe(0);
}

test("a fresh clone starts, stops, packs and reloads", async () => {
  const clone = repositoryForTest();
  const first = await serve(clone, "npm", "start");
  await expectWorking(first);
  first.child.kill("SIGTERM");
  expect(await first.exited).toBe(0);

  const later = await serve(clone, "npm", "start");
  expect(later.stderr).not.toContain("…");
  // A terminal sends Ctrl+C to the whole group.
  later.signalGroup("SIGINT");
  expect(await later.exited).toBe(0);

  const [{ filename }] = JSON.parse((await run(clone, "npm", "pack", "--json")).stdout);
  await Promise.all([expectInstallable(join(clone, filename)), expectReloading(clone)]);
  expect(git(clone, "diff", "--name-only")).toBe("app/layout.tsx\nlib/accounts/authenticate.ts\n");
});
