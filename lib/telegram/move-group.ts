import { type Queryable, sql } from "@/lib/platform/database";
import { AT_ONCE } from "./chats";

/** A group became a supergroup. Either id may be known already, so whatever names one is made to name both. */
export async function moveGroup(tx: Queryable, formerId: number, currentId: number): Promise<void> {
  const ids = [formerId, currentId];
  await tx.group.createMany({ data: ids.map((id) => ({ id })), skipDuplicates: true });
  // Telegram announces the change in both chats.
  const { count } = await tx.groupMove.createMany({ data: { formerId, currentId }, skipDuplicates: true });
  if (count === 0) return;

  await tx.$executeRaw(sql`
    WITH titled AS (
      UPDATE groups SET title = coalesce(
        (SELECT title FROM groups WHERE id = ${currentId}), (SELECT title FROM groups WHERE id = ${formerId})
      ) WHERE id = ANY (${ids}::bigint[])
    ),
    scoped AS (
      UPDATE endpoints SET
        group_ids = array_remove(array_remove(group_ids, ${formerId}::bigint), ${currentId}::bigint) || ${ids}::bigint[],
        former_group_ids = former_group_ids || ${formerId}::bigint
      WHERE group_ids && ${ids}::bigint[]
    )
    INSERT INTO group_admins (group_id, user_id, from_telegram)
    SELECT unnest(${ids}::bigint[]), user_id, bool_and(from_telegram)
    FROM group_admins WHERE group_id = ANY (${ids}::bigint[]) GROUP BY user_id
    ON CONFLICT (group_id, user_id) DO UPDATE SET from_telegram = excluded.from_telegram`);

  await tx.endpoint.updateMany({ where: { chatId: formerId }, data: { chatId: currentId } });
  const former = await tx.telegramChat.findUnique({ where: { id: formerId } });
  await tx.telegramChat.deleteMany({ where: { id: formerId } });
  if (former) await tx.telegramChat.createMany({ data: { ...former, id: currentId }, skipDuplicates: true });
  await tx.telegramChat.updateMany({ where: { id: currentId }, data: { checkAt: AT_ONCE } });
}
