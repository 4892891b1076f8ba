import { z } from "zod";
import { groupId, label, timeText } from "@/lib/platform/fields";
import type { Group } from "@/lib/platform/generated/client";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, numberCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { type Caller, requireOperator, visibleGroups } from "./access";
import { audit } from "./audit";
import { CURRENT_GROUPS, idsOfGroup } from "./group-moves";

export const groupView = z
  .object({
    id: z.int(),
    title: z.string().nullable().describe("Null for a group that is known only from its events."),
    created_at: timeText,
  })
  .meta({ id: "Group" });
export type GroupView = z.infer<typeof groupView>;

export const groupChange = z.strictObject({ title: label(255).min(1) });

function presentGroup(group: Group): GroupView {
  return { id: Number(group.id), title: group.title, created_at: group.createdAt.toISOString() };
}

export async function saveGroup({ db }: Service, caller: Caller, typedId: unknown, input: unknown): Promise<GroupView> {
  requireOperator(caller);
  const [id, ...formerIds] = await idsOfGroup(db, parseInput(groupId, typedId, ["id"]));
  const { title } = parseInput(groupChange, input);
  return db.$transaction(async (tx) => {
    const group = await tx.group.upsert({ where: { id }, create: { id, title }, update: { title } });
    await tx.group.updateMany({ where: { id: { in: formerIds } }, data: { title } });
    await audit(tx, caller, "group.saved", id, { title });
    return presentGroup(group);
  });
}

export async function listGroups({ db }: Service, caller: Caller, query: unknown): Promise<Page<GroupView>> {
  const visible = visibleGroups(caller);
  const { cursor, limit } = parseInput(pageQuery, query);
  const groups = await db.group.findMany({
    where: { ...visible, ...CURRENT_GROUPS, id: { gt: decodeCursor(cursor, numberCursor)?.[0] } },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  return toPage(groups, limit, presentGroup, (group) => [Number(group.id)]);
}
