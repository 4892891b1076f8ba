import type { Service } from "./service";

const SLOT = Symbol.for("telm.service");
const slots = globalThis as { [SLOT]?: Promise<Service> };

/** The process's one service. The command opens it before Next.js loads; under plain `next start`, the first caller does. */
export function sharedService(open: () => Promise<Service>): Promise<Service> {
  slots[SLOT] ??= open().catch((error: unknown) => {
    slots[SLOT] = undefined;
    throw error;
  });
  return slots[SLOT];
}
