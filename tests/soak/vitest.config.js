import base from "../../vitest.config.js";

export default {
  ...base,
  test: { ...base.test, include: ["tests/soak/*.soak.ts"], testTimeout: 0, disableConsoleIntercept: true },
};
