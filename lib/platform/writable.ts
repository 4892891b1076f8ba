import { setTimeout } from "node:timers/promises";
import { createBatcher } from "./batcher";
import { sql } from "./database";
import { perService, type Service } from "./service";

/** Shorter than the patience of most load balancers' checks. */
const ANSWER_WITHIN_MS = 4000;

const REWRITE_A_ROW = sql`UPDATE installation SET journal_position = journal_position`;
const TAKE_NEW_SPACE = sql`DO $$ BEGIN
  LOCK TABLE _prisma_migrations IN SHARE ROW EXCLUSIVE MODE;
  CREATE TABLE space_probe AS SELECT repeat('x', 1000) FROM generate_series(1, 1000);
  DROP TABLE space_probe;
END $$`;

const disk = perService("disk", () => ({ wasFull: false }));

/** A row can still be rewritten on a full disk, so from now on the check asks for new space until it gets some. */
export function noteFullDisk(service: Service): void {
  disk(service).wasFull = true;
}

/** Anyone may ask, so callers share a probe: it takes the lock that publishing needs. */
const probe = perService("write probe", (service) =>
  createBatcher<void, boolean>({
    weigh: () => 0,
    async run(askers) {
      const state = disk(service);
      if (state.wasFull) {
        await service.db.$executeRaw(TAKE_NEW_SPACE);
        state.wasFull = false;
      }
      await service.db.$executeRaw(REWRITE_A_ROW);
      return askers.map(() => true);
    },
  }),
);

/** Whether events can be stored now. */
export function isWritable(service: Service): Promise<boolean> {
  return Promise.race([probe(service)().catch(() => false), setTimeout(ANSWER_WITHIN_MS, false, { ref: false })]);
}
