import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { startReceiver } from "../support/receiver";

/** A number from 0 to 1 that depends only on its arguments, so that a seed gives the same choices in any order. */
export function chance(...parts) {
  return createHash("sha256").update(parts.join(" ")).digest().readUInt32BE() / 2 ** 32;
}

/** A steady and a flaky receiver. `seen` has the requests of each, by `${kind} ${event id}`. */
export async function startReceivers(seed) {
  const seen = new Map();
  const receivers = { seen, requestCount: 0 };

  function statusFor(kind, member, attempt) {
    if (kind === "steady") return 200;
    if (chance(seed, "doomed", member) < 0.005) return 500;
    const luck = chance(seed, member, attempt);
    return luck < 0.12 ? 503 : luck < 0.14 ? "cut" : 200;
  }

  for (const kind of ["steady", "flaky"]) {
    receivers[kind] = await startReceiver(async ({ headers, json, raw, at }, response) => {
      receivers[kind].requests.length = 0;
      receivers.requestCount++;
      const [key, member] = [`${kind} ${headers["x-telm-event-id"]}`, json.data.user.id];
      const attempt = Number(headers["x-telm-attempt"]);
      const status = statusFor(kind, member, attempt);
      // The body begins with the delivery's id.
      const digest = createHash("sha256").update(raw).digest("base64");
      seen.set(key, [...(seen.get(key) ?? []), { id: json.id, digest, member, attempt, status, at }]);
      if (chance(seed, "slow", member) < 0.05) await sleep(100);
      return status === "cut" ? void response.socket.resetAndDestroy() : status;
    });
  }
  return receivers;
}
