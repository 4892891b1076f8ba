// Access to groups that follows Telegram's lists of admins. What an operator gave is never touched.
import { endGroupAccess, giveGroupAccess } from "@/lib/accounts/group-admins";
import { type Queryable, sql } from "@/lib/platform/database";
import type { Prisma } from "@/lib/platform/generated/client";

export async function endTelegramAccess(tx: Queryable, where: Prisma.GroupAdminWhereInput): Promise<void> {
  const rows = await tx.groupAdmin.findMany({ where: { ...where, fromTelegram: true }, include: { user: true } });
  for (const { user, groupId } of rows) await endGroupAccess(tx, user, Number(groupId));
}

export async function followAdminList(tx: Queryable, groupId: number, adminIds: number[]): Promise<void> {
  // Locked, so that an account which is being unlinked isn't given the group behind its back.
  const linked = await tx.$queryRaw<{ id: string }[]>(
    sql`SELECT user_id AS id FROM telegram_links WHERE telegram_id = ANY (${adminIds}::bigint[]) FOR SHARE`,
  );
  const ids = linked.map(({ id }) => id);
  await endTelegramAccess(tx, { groupId, userId: { notIn: ids } });
  for (const user of await tx.user.findMany({ where: { id: { in: ids }, groups: { none: { groupId } } } })) {
    await giveGroupAccess(tx, user, groupId, true);
  }
}
