import { promises as dns } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { buildConnector } from "undici";
import type { Network } from "@/lib/platform/settings";
import { mayDial } from "./address-guard";
import { type Resolve, shareLookups } from "./lookups";

/** How long an address may take to answer before the name's next one is tried. */
const NEXT_ADDRESS_AFTER_MS = 1000;

export interface ConnectorOptions {
  allowedNetworks: Network[];
  timeoutMs: number;
  /** Tests replace these two, so that judging an address never dials it. */
  resolve?: Resolve;
  buildDialler?(options: buildConnector.BuildOptions & { lookup: LookupFunction }): buildConnector.connector;
}

function blocked(addresses: string[]): Error {
  return Object.assign(new Error(`Not allowed to connect to ${addresses.join(", ")}`), { code: "TELM_BLOCKED" });
}

/** Connects only to allowed addresses. The guard filters the very answer that is dialled, so DNS can't change in between. */
export function createGuardedConnector({
  allowedNetworks,
  timeoutMs,
  resolve = (hostname) => dns.lookup(hostname, { all: true }),
  buildDialler = buildConnector,
}: ConnectorOptions): buildConnector.connector {
  const resolveShared = shareLookups(resolve);

  function diallerFor(protocol: string): buildConnector.connector {
    const lookup: LookupFunction = (hostname, _options, callback) => {
      resolveShared(hostname).then(
        (found) => {
          const allowed = found.filter(({ address }) => mayDial(address, protocol, allowedNetworks));
          callback(allowed.length > 0 ? null : blocked(found.map(({ address }) => address)), allowed);
        },
        (error) => callback(error, []),
      );
    };
    return buildDialler({
      lookup,
      timeout: timeoutMs,
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_AFTER_MS,
    });
  }

  const [plain, secure] = [diallerFor("http:"), diallerFor("https:")];
  return (target, callback) => {
    // Node calls no lookup for an address literal.
    if (isIP(target.hostname) && !mayDial(target.hostname, target.protocol, allowedNetworks)) {
      process.nextTick(callback, blocked([target.hostname]), null);
      return;
    }
    (target.protocol === "https:" ? secure : plain)(target, callback);
  };
}
