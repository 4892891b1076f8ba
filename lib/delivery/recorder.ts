import { setImmediate, setTimeout } from "node:timers/promises";
import { isDatabaseOutage } from "@/lib/platform/explain";
import type { Service } from "@/lib/platform/service";
import { recordOutcomes } from "./record";
import type { Outcome } from "./types";

const LARGEST_BATCH = 1000;
const RETRY_AFTER_MS = 500;

/** Records outcomes as they come, many to a statement, and keeps them through a database outage. */
export class Recorder<Item extends Outcome> {
  readonly #waiting: Item[] = [];
  #running = false;
  /** While this is set, a claim could take back deliveries whose outcomes are waiting here. */
  stalled = false;

  constructor(
    private readonly service: Service,
    private readonly onRecorded: (items: Item[]) => void,
  ) {}

  add(item: Item): void {
    this.#waiting.push(item);
    if (!this.#running) void this.#run();
  }

  async #run(): Promise<void> {
    this.#running = true;
    await setImmediate();
    while (this.#waiting.length > 0) {
      const batch = this.#waiting.splice(0, LARGEST_BATCH);
      await this.#record(batch);
      this.onRecorded(batch);
    }
    this.#running = false;
  }

  async #record(batch: Item[]): Promise<void> {
    for (;;) {
      try {
        await recordOutcomes(this.service, batch);
        break;
      } catch (error) {
        if (!this.stalled) this.service.log.error({ err: error }, "Outcomes could not be recorded");
        if (!isDatabaseOutage(error)) {
          // One bad outcome must not take the others with it. Its lease runs out, and it is sent again.
          if (batch.length > 1) for (const item of batch) await this.#record([item]);
          break;
        }
        this.stalled = true;
        await setTimeout(RETRY_AFTER_MS);
      }
    }
    this.stalled = false;
  }
}
