import { z } from "zod";
import type { Queryable } from "@/lib/platform/database";
import { AppError, notFound } from "@/lib/platform/errors";
import { email, label, timeText } from "@/lib/platform/fields";
import type { User } from "@/lib/platform/generated/client";
import { cleanId, newId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, idCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { type Caller, manageableUsers, requireOperator } from "./access";
import { audit } from "./audit";
import { FIRST_OPERATOR_ID } from "./first-operator";
import { createLink, rethrowTakenEmail } from "./links";
import { hashPassword, password } from "./passwords";
import { containing } from "./search";

export const userView = z
  .object({
    id: z.string(),
    email: z.string().nullable().describe("Null until the set-up link has been used."),
    name: z.string().nullable(),
    role: z.enum(["operator", "admin"]),
    has_password: z.boolean(),
    locale: z.string().describe("The language of its notices: `en` or `ms`."),
    created_at: timeText,
  })
  .meta({ id: "User" });
export type UserView = z.infer<typeof userView>;

export const createdUser = userView.extend({
  invitation_url: z.string().nullable().describe("Given when no password was. It works once, for seven days."),
});

export const newUser = z.strictObject({ email, name: label(100).nullish(), password: password.nullish() });

export const userQuery = pageQuery.extend({
  q: label(254).optional().describe("A part of the name or the e-mail address."),
});

export const accountLink = z.object({
  url: z.string().describe("It works once: for an hour, or as an invitation for seven days."),
});

function presentUser(user: User): UserView {
  return {
    id: user.id,
    email: user.email,
    name: user.name,
    role: user.role,
    has_password: user.passwordHash !== null,
    locale: user.locale,
    created_at: user.createdAt.toISOString(),
  };
}

/** `me` names the caller's own account. */
export async function findManageableUser(db: Queryable, caller: Caller, id: string): Promise<User> {
  const wanted = { id: id === "me" ? caller.userId : cleanId(id) };
  const user = await db.user.findFirst({ where: { AND: [wanted, manageableUsers(caller)] } });
  if (!user) throw notFound("account");
  return user;
}

export async function getUser({ db }: Service, caller: Caller, id: string): Promise<UserView> {
  return presentUser(await findManageableUser(db, caller, id));
}

export async function createUser(
  service: Service,
  caller: Caller,
  input: unknown,
): Promise<z.infer<typeof createdUser>> {
  requireOperator(caller);
  const given = parseInput(newUser, input);
  const passwordHash = given.password ? await hashPassword(given.password) : null;
  const created = await service.db
    .$transaction(async (tx) => {
      const user = await tx.user.create({
        data: { id: newId("usr"), email: given.email, name: given.name || null, role: "admin", passwordHash },
      });
      await audit(tx, caller, "account.created", user.id, { email: given.email });
      const invitation = passwordHash ? null : await createLink(service, tx, user.id, "invite");
      return { ...presentUser(user), invitation_url: invitation };
    })
    .catch(rethrowTakenEmail);
  await service.scheduler.wakeUpkeep();
  return created;
}

/** An account that has no password yet gets a new invitation. Either way, its earlier links stop working. */
export async function createResetLink(
  service: Service,
  caller: Caller,
  id: string,
): Promise<z.infer<typeof accountLink>> {
  requireOperator(caller);
  const url = await service.db.$transaction(async (tx) => {
    const user = await findManageableUser(tx, caller, id);
    if (user.email === null) {
      throw new AppError(
        "conflict",
        text(
          "Claim this account with the set-up link that the service prints when it starts.",
          "Tuntut akaun ini dengan pautan persediaan yang dicetak semasa perkhidmatan bermula.",
        ),
      );
    }
    await tx.accountToken.deleteMany({ where: { userId: user.id, purpose: { in: ["invite", "reset"] } } });
    await audit(tx, caller, "account.link_created", user.id, { email: user.email });
    return createLink(service, tx, user.id, user.passwordHash ? "reset" : "invite");
  });
  await service.scheduler.wakeUpkeep();
  return { url };
}

export async function listUsers({ db }: Service, caller: Caller, query: unknown): Promise<Page<UserView>> {
  requireOperator(caller);
  const { cursor, limit, q } = parseInput(userQuery, query);
  const after = decodeCursor(cursor, idCursor)?.[0];
  const users = await db.user.findMany({
    where: { id: { gt: after }, OR: q ? [{ email: containing(q) }, { name: containing(q) }] : undefined },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  return toPage(users, limit, presentUser, (user) => [user.id]);
}

/** Its keys, sessions and groups go with it, and its endpoints become ownerless, which is what deleted means. */
export async function removeUser(service: Service, caller: Caller, id: string): Promise<void> {
  requireOperator(caller);
  await service.db.$transaction(async (tx) => {
    const user = await findManageableUser(tx, caller, id);
    if (user.id === FIRST_OPERATOR_ID) {
      throw new AppError(
        "conflict",
        text("The first operator's account can't be removed.", "Akaun pengendali pertama tidak boleh dibuang."),
      );
    }
    await tx.user.deleteMany({ where: { id: user.id } });
    await audit(tx, caller, "account.removed", user.id, { email: user.email });
  });
  await service.scheduler.wakeUpkeep();
}
