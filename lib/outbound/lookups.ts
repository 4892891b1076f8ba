import type { LookupAddress } from "node:dns";

export type Resolve = (hostname: string) => Promise<LookupAddress[]>;

/**
 * Node runs only two lookups at a time, and one whose name server is silent holds its thread for many seconds.
 * So connections to one name share a lookup, and names that last timed out take turns on one thread.
 */
export function shareLookups(resolve: Resolve): Resolve {
  const running = new Map<string, Promise<LookupAddress[]>>();
  const timedOut = new Set<string>();
  let slowLane: Promise<unknown> = Promise.resolve();

  async function lookUp(hostname: string): Promise<LookupAddress[]> {
    try {
      if (!timedOut.delete(hostname)) return await resolve(hostname);
      const turn = slowLane.then(() => resolve(hostname));
      slowLane = turn.catch(() => {});
      return await turn;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EAI_AGAIN") timedOut.add(hostname);
      throw error;
    }
  }

  return (hostname) => {
    const lookup = running.get(hostname) ?? lookUp(hostname).finally(() => running.delete(hostname));
    running.set(hostname, lookup);
    return lookup;
  };
}
