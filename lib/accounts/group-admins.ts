import { databaseNow, type Queryable } from "@/lib/platform/database";
import { notFound } from "@/lib/platform/errors";
import { groupId } from "@/lib/platform/fields";
import type { User } from "@/lib/platform/generated/client";
import { parseInput } from "@/lib/platform/input";
import { startJob } from "@/lib/platform/jobs";
import type { Service } from "@/lib/platform/service";
import { cancelWaitingJob } from "@/lib/queue/backlog-jobs";
import { type Caller, requireOperator } from "./access";
import { audit } from "./audit";
import { idsOfGroup } from "./group-moves";
import { findManageableUser } from "./users";

async function findPair(tx: Queryable, caller: Caller, typedGroupId: unknown, userId: string): Promise<[number, User]> {
  requireOperator(caller);
  const id = parseInput(groupId, typedGroupId, ["id"]);
  if (!(await tx.group.findUnique({ where: { id } }))) throw notFound("group");
  return [id, await findManageableUser(tx, caller, userId)];
}

export function addGroupAdmin({ db }: Service, caller: Caller, typedGroupId: unknown, userId: string): Promise<void> {
  return db.$transaction(async (tx) => {
    const [id, user] = await findPair(tx, caller, typedGroupId, userId);
    if (await giveGroupAccess(tx, user, id)) await audit(tx, caller, "group.admin_added", id, { email: user.email });
  });
}

/** Says whether the access is new. Once an operator has given it, it no longer follows Telegram. */
export async function giveGroupAccess(tx: Queryable, user: User, id: number, fromTelegram = false): Promise<boolean> {
  const ids = await idsOfGroup(tx, id);
  const data = ids.map((groupId) => ({ groupId, userId: user.id, fromTelegram }));
  const { count } = await tx.groupAdmin.createMany({ data, skipDuplicates: true });
  if (!fromTelegram)
    await tx.groupAdmin.updateMany({ where: { groupId: { in: ids }, userId: user.id }, data: { fromTelegram } });
  return count > 0;
}

/** Claims already refuse a lost group's deliveries. They are cancelled too, so that regaining the group revives none. */
export async function endGroupAccess(tx: Queryable, user: User, id: number): Promise<boolean> {
  const ids = await idsOfGroup(tx, id);
  const { count } = await tx.groupAdmin.deleteMany({ where: { groupId: { in: ids }, userId: user.id } });
  if (count === 0 || user.role === "operator") return count > 0;
  const before = (await databaseNow(tx)).toISOString();
  for (const { serial } of await tx.endpoint.findMany({ where: { ownerId: user.id }, select: { serial: true } })) {
    for (const groupId of ids) {
      await startJob(tx, cancelWaitingJob, { ownerId: user.id, params: { serial, before, groupId } });
    }
  }
  return true;
}

export async function removeGroupAdmin(
  service: Service,
  caller: Caller,
  typedGroupId: unknown,
  userId: string,
): Promise<void> {
  await service.db.$transaction(async (tx) => {
    const [id, user] = await findPair(tx, caller, typedGroupId, userId);
    if (await endGroupAccess(tx, user, id)) await audit(tx, caller, "group.admin_removed", id, { email: user.email });
  });
  await service.scheduler.wakeUpkeep();
}
