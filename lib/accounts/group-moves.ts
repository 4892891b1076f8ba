// A group that becomes a supergroup changes its id, and its stored events keep the old one. Admin rows and endpoints'
// scopes name both ids, so that publishing and claiming need only ever look for the id that an event has.
import type { Queryable } from "@/lib/platform/database";
import type { Prisma } from "@/lib/platform/generated/client";

/** Leaves former ids out of a list of groups. */
export const CURRENT_GROUPS = { move: null } satisfies Prisma.GroupWhereInput;

/** The ids that these groups have now and those that they had, whichever were given. */
export async function resolveGroups(db: Queryable, ids: number[]): Promise<{ current: number[]; former: number[] }> {
  const moves = await db.groupMove.findMany({ where: { OR: [{ formerId: { in: ids } }, { currentId: { in: ids } }] } });
  const currentOf = new Map(moves.map(({ formerId, currentId }) => [Number(formerId), Number(currentId)]));
  return { current: [...new Set(ids.map((id) => currentOf.get(id) ?? id))], former: [...currentOf.keys()] };
}

/** Every id of one group, the current one first. */
export async function idsOfGroup(db: Queryable, id: number): Promise<[number, ...number[]]> {
  const { current, former } = await resolveGroups(db, [id]);
  return [current[0] ?? id, ...former];
}
