import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

if (!process.env.INNGEST_BIN) throw new Error("Set INNGEST_BIN to the Inngest server to test against.");

// The suite that the built-in timer passes, and the faults that only an outside scheduler can have.
export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["tests/delivery/**/*.test.ts", "tests/inngest-server/*.check.ts"],
    env: { TEST_SCHEDULER: "inngest" },
    testTimeout: 240_000,
  },
});
