"use server";

import { type ActionResult, asCaller } from "@/app/_server/action";
import { signInWithPassword } from "@/app/_server/sign-in";
import { createKey, revokeKey } from "@/lib/accounts/keys";
import { changePassword } from "@/lib/accounts/own-account";
import { createResetLink, createUser, removeUser } from "@/lib/accounts/users";
import { markRead, type Unread } from "@/lib/notices/unread";

export async function createKeyAction(input: unknown): Promise<ActionResult<{ key: string }>> {
  return asCaller((service, caller) => createKey(service, caller, "me", input));
}

export async function revokeKeyAction(id: string): Promise<ActionResult<void>> {
  return asCaller((service, caller) => revokeKey(service, caller, id));
}

export async function changePasswordAction(input: unknown): Promise<ActionResult<void>> {
  return asCaller(async (service, caller) => {
    const { email, password } = await changePassword(service, caller, input);
    await signInWithPassword(email, password);
  });
}

export async function markNoticesReadAction(through: string): Promise<ActionResult<Unread>> {
  return asCaller((service, caller) => markRead(service, caller, { through }));
}

export async function inviteAction(input: unknown): Promise<ActionResult<{ invitation_url: string | null }>> {
  return asCaller((service, caller) => createUser(service, caller, input));
}

export async function createResetLinkAction(id: string): Promise<ActionResult<{ url: string }>> {
  return asCaller((service, caller) => createResetLink(service, caller, id));
}

export async function removeUserAction(id: string): Promise<ActionResult<void>> {
  return asCaller((service, caller) => removeUser(service, caller, id));
}
