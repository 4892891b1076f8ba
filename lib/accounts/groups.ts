import { z } from "zod";
import { invalidField } from "@/lib/platform/errors";
import { flag, groupId, label, timeText } from "@/lib/platform/fields";
import type { Group, Prisma, User } from "@/lib/platform/generated/client";
import { cleanId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, numberCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { type Caller, requireOperator, visibleGroups } from "./access";
import { audit } from "./audit";
import { CURRENT_GROUPS, idsOfGroup } from "./group-moves";
import { containing } from "./search";

export const groupView = z
  .object({
    id: z.int(),
    title: z.string().nullable().describe("Null for a group that is known only from its events."),
    former_id: z
      .int()
      .nullable()
      .describe("Its id before it became a supergroup. Older events keep it, and it still works."),
    created_at: timeText,
    admins: z
      .array(z.object({ id: z.string(), email: z.string().nullable() }))
      .optional()
      .describe("Given with `include_admins`."),
  })
  .meta({ id: "Group" });
export type GroupView = z.infer<typeof groupView>;

export const groupChange = z.strictObject({ title: label(255).min(1) });

export const newGroup = groupChange.extend({ id: groupId });

export const groupQuery = pageQuery.extend({
  q: label(255).optional().describe("A group's id, or a part of its title."),
  admin_id: z.string().optional().describe("Only the groups given to this account (operator)."),
  include_admins: flag.optional().describe("For an operator."),
});

function presentGroup(group: Group, formerId: number | undefined, admins?: Pick<User, "id" | "email">[]): GroupView {
  return {
    id: Number(group.id),
    title: group.title,
    former_id: formerId ?? null,
    created_at: group.createdAt.toISOString(),
    admins,
  };
}

/** Unlike `saveGroup`, it never renames a group because its id was typed by mistake. */
export async function createGroup(service: Service, caller: Caller, input: unknown): Promise<GroupView> {
  requireOperator(caller);
  const { id, title } = parseInput(newGroup, input);
  const taken = (await service.db.group.findUnique({ where: { id } }))?.title;
  if (taken) {
    const message = text(`“${taken}” already has this id.`, `“${taken}” sudah menggunakan ID ini.`);
    throw invalidField("id", message, "conflict");
  }
  return saveGroup(service, caller, id, { title });
}

function matchesSearch(q: string): Prisma.GroupWhereInput {
  const id = groupId.safeParse(q).data;
  // People leave the minus sign out.
  return { OR: [{ title: containing(q) }, { id: { in: id ? [id, -id] : [] } }] };
}

export async function saveGroup({ db }: Service, caller: Caller, typedId: unknown, input: unknown): Promise<GroupView> {
  requireOperator(caller);
  const [id, formerId] = await idsOfGroup(db, parseInput(groupId, typedId, ["id"]));
  const { title } = parseInput(groupChange, input);
  return db.$transaction(async (tx) => {
    const group = await tx.group.upsert({ where: { id }, create: { id, title }, update: { title } });
    if (formerId) await tx.group.update({ where: { id: formerId }, data: { title } });
    await audit(tx, caller, "group.saved", id, { title });
    return presentGroup(group, formerId);
  });
}

export async function listGroups({ db }: Service, caller: Caller, query: unknown): Promise<Page<GroupView>> {
  const visible = visibleGroups(caller);
  const { cursor, limit, q, admin_id: adminId, include_admins: withAdmins } = parseInput(groupQuery, query);
  if (adminId || withAdmins) requireOperator(caller);
  const groups = await db.group.findMany({
    where: {
      AND: [visible, CURRENT_GROUPS, q ? matchesSearch(q) : {}],
      admins: adminId ? { some: { userId: cleanId(adminId) } } : undefined,
      id: { gt: decodeCursor(cursor, numberCursor)?.[0] },
    },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  const admins = withAdmins
    ? await db.groupAdmin.findMany({
        where: { groupId: { in: groups.map(({ id }) => id) } },
        select: { groupId: true, user: { select: { id: true, email: true } } },
      })
    : undefined;
  const adminsOf = ({ id }: Group): GroupView["admins"] =>
    admins?.filter((admin) => admin.groupId === id).map(({ user }) => user);
  const moves = await db.groupMove.findMany({ where: { currentId: { in: groups.map(({ id }) => id) } } });
  const formerIds = new Map(moves.map(({ currentId, formerId }) => [currentId, Number(formerId)]));
  return toPage(
    groups,
    limit,
    (group) => presentGroup(group, formerIds.get(group.id), adminsOf(group)),
    (group) => [Number(group.id)],
  );
}
