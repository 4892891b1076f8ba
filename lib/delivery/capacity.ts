import { type Ask, MOST_IN_FLIGHT } from "./claim";

const PROCESS_REQUESTS = 4096;
const PROCESS_BYTES = 96 * 1024 * 1024;

export interface Usage {
  requests: number;
  bytes: number;
}

/** An endpoint's use of this process. Its owner is known from its first claim on. */
export interface Holder extends Usage {
  serial: number;
  ownerId: string;
}

/**
 * Shares the process's requests and memory. Each share is a fraction of what is still free, so receivers that hang
 * can never fill it, and an endpoint with nothing in flight always gets one request.
 */
export class Capacity {
  readonly #total: Usage = { requests: 0, bytes: 0 };
  readonly #owners = new Map<string, Usage>();

  /** Negative amounts give capacity back. */
  use(holder: Holder, requests: number, bytes: number): void {
    const owner = this.#owners.get(holder.ownerId) ?? { requests: 0, bytes: 0 };
    for (const usage of [this.#total, owner, holder]) {
      usage.requests += requests;
      usage.bytes += bytes;
    }
    if (owner.requests > 0) this.#owners.set(holder.ownerId, owner);
    else this.#owners.delete(holder.ownerId);
  }

  /** What an endpoint may claim now, when `askers` endpoints claim together. */
  offer(holder: Holder, askers: number): Ask | undefined {
    const share = (resource: keyof Usage, limit: number, endpointPart: number): number => {
      const free = limit - this.#total[resource];
      const ownerRoom = 2 * free - (this.#owners.get(holder.ownerId)?.[resource] ?? 0);
      return Math.floor(Math.min(free / endpointPart - holder[resource], Math.min(free / 2, ownerRoom) / askers));
    };
    const slots = Math.min(share("requests", PROCESS_REQUESTS, 16), MOST_IN_FLIGHT - holder.requests);
    const bytes = share("bytes", PROCESS_BYTES, 4);
    if (slots > 0 && bytes > 0) return { serial: holder.serial, slots, bytes };
    const hardLimitReached = this.#total.requests >= 2 * PROCESS_REQUESTS || this.#total.bytes >= 2 * PROCESS_BYTES;
    return holder.requests === 0 && !hardLimitReached ? { serial: holder.serial, slots: 1, bytes: 1 } : undefined;
  }
}
