import type { Endpoint } from "@/lib/platform/generated/client";

type Stored = Pick<Endpoint, "secret" | "nextSecret" | "nextSecretAt">;

export function isStaged({ nextSecretAt }: Stored): boolean {
  return nextSecretAt !== null && nextSecretAt.getTime() > Date.now();
}

/** The secrets in force now, still encrypted. A staged one takes over by the clock, with no job to run. */
export function sealedSecrets(stored: Stored): { current: string; next: string | null } {
  return isStaged(stored)
    ? { current: stored.secret, next: stored.nextSecret }
    : { current: stored.nextSecret ?? stored.secret, next: null };
}
