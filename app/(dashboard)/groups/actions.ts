"use server";

import { type ActionResult, asCaller } from "@/app/_server/action";
import { addGroupAdmin, removeGroupAdmin } from "@/lib/accounts/group-admins";
import { createGroup, type GroupView, saveGroup } from "@/lib/accounts/groups";
import { publishEvents, publishVerdicts } from "@/lib/events/publish";
import type { Published } from "@/lib/events/schemas";
import { toDocument } from "@/lib/platform/raw-json";

export interface AccessChange {
  groupId: number;
  userId: string;
  granted: boolean;
}

export async function createGroupAction(input: unknown): Promise<ActionResult<GroupView>> {
  return asCaller((service, caller) => createGroup(service, caller, input));
}

export async function renameGroupAction({ id, ...input }: { id: number }): Promise<ActionResult<GroupView>> {
  return asCaller((service, caller) => saveGroup(service, caller, id, input));
}

/** Each change commits alone and can be repeated, so a long list never holds the database. */
export async function changeAccessAction(changes: AccessChange[]): Promise<ActionResult<void>> {
  return asCaller(async (service, caller) => {
    for (const { groupId, userId, granted } of changes) {
      await (granted ? addGroupAdmin : removeGroupAdmin)(service, caller, groupId, userId);
    }
  });
}

export async function publishEventAction(event: object): Promise<ActionResult<Published>> {
  return asCaller((service, caller) => publishEvents(service, caller, toDocument(event)));
}

export async function publishVerdictAction(verdict: object): Promise<ActionResult<Published>> {
  return asCaller((service, caller) => publishVerdicts(service, caller, toDocument(verdict)));
}
