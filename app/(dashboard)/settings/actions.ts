"use server";

import { type ActionResult, asCaller } from "@/app/_server/action";
import { createKey, revokeKey } from "@/lib/accounts/keys";

export async function createKeyAction(input: unknown): Promise<ActionResult<{ key: string }>> {
  return asCaller((service, caller) => createKey(service, caller, "me", input));
}

export async function revokeKeyAction(id: string): Promise<ActionResult<void>> {
  return asCaller((service, caller) => revokeKey(service, caller, id));
}
