import type { Inngest } from "inngest";
import { createBatcher } from "@/lib/platform/batcher";
import type { Service } from "@/lib/platform/service";
import { DELIVERIES_DUE, type RunRequest, UPKEEP_DUE } from "./events";
import { markPending } from "./pending-runs";

/** Far below Inngest's limit on one request's size. */
const EVENTS_IN_A_REQUEST = 500;
const UPKEEP_GRID_MS = 1000;

export const UPKEEP_KEY = "upkeep";

export function deliveryKey(serial: number): string {
  return `deliver:${serial}`;
}

/** Asks Inngest for runs. Nothing here rejects: a request that fails is made up for by the next sweep. */
export class RunRequests {
  /** Whether Inngest answered the last time that it was called. */
  reachable = false;
  readonly #request: (request: [key: string, request: RunRequest]) => Promise<unknown>;

  constructor(
    private readonly service: Service,
    private readonly client: Inngest,
  ) {
    this.#request = createBatcher({
      weigh: () => 1 / EVENTS_IN_A_REQUEST,
      run: async (asked: [string, RunRequest][]) => {
        const byKey = new Map(asked);
        try {
          const fresh = await markPending(service.db, [...byKey.keys()]);
          await this.send([...byKey].flatMap(([key, request]) => (fresh.has(key) ? request : [])));
        } catch (error) {
          service.log.error({ err: error }, "Runs could not be requested");
        }
        return asked;
      },
    });
  }

  async deliveries(serials: number[]): Promise<void> {
    await Promise.all(
      serials.map((serial) =>
        this.#request([deliveryKey(serial), { name: DELIVERIES_DUE, data: { endpoint: serial } }]),
      ),
    );
  }

  async upkeep(inMs = 0): Promise<void> {
    const ts = inMs > 0 ? Math.ceil((Date.now() + inMs) / UPKEEP_GRID_MS) * UPKEEP_GRID_MS : undefined;
    await this.#request([ts ? `${UPKEEP_KEY}:${ts}` : UPKEEP_KEY, { name: UPKEEP_DUE, data: {}, ts }]);
  }

  async send(requests: RunRequest[]): Promise<void> {
    if (requests.length === 0) return;
    try {
      await this.client.send(requests);
      this.reachable = true;
    } catch (error) {
      if (this.reachable)
        this.service.log.warn({ err: error }, "Inngest can't be reached. Deliveries wait until it can.");
      this.reachable = false;
    }
  }
}
