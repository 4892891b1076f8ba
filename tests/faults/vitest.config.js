import { fileURLToPath } from "node:url";
import base from "../../vitest.config.js";

export default {
  ...base,
  root: fileURLToPath(new URL("../..", import.meta.url)),
  test: { ...base.test, include: ["tests/faults/*.faults.ts"], testTimeout: 3_600_000, disableConsoleIntercept: true },
};
