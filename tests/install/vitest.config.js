import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

// These need the registry, git, PHP, Python or a Next.js build, which plain `npm test` does without.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["tests/install/*.slow.ts"],
    maxWorkers: 3,
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
