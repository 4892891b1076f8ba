// Who may see and do what. Every operation asks here, and nothing else decides it.
import { type Queryable, type Sql, sql } from "@/lib/platform/database";
import { AppError, notFound } from "@/lib/platform/errors";
import type { Endpoint, KeyScope, Prisma, Role } from "@/lib/platform/generated/client";
import { cleanId } from "@/lib/platform/ids";
import { type Locale, text } from "@/lib/platform/text";

export interface Caller {
  userId: string;
  /** For the audit log. */
  name: string;
  role: Role;
  scope: KeyScope;
  /** Null for a dashboard session. */
  keyId: string | null;
  /** The language to answer this request in. */
  locale: Locale;
}

/** Refuses a publish-only key. */
export function requireAccount(caller: Caller): void {
  if (caller.scope === "full") return;
  throw new AppError(
    "forbidden",
    text("This key can only publish events.", "Kunci ini hanya boleh menerbitkan peristiwa."),
  );
}

export function requirePublisher(caller: Caller): void {
  if (caller.role === "operator") return;
  throw new AppError("forbidden", text("Only an operator can do this.", "Hanya pengendali boleh melakukan ini."));
}

export function requireOperator(caller: Caller): void {
  requireAccount(caller);
  requirePublisher(caller);
}

/** An admin manages only itself. */
export function manageableUsers(caller: Caller): Prisma.UserWhereInput {
  requireAccount(caller);
  return caller.role === "operator" ? {} : { id: caller.userId };
}

export function visibleGroups(caller: Caller): Prisma.GroupWhereInput {
  requireAccount(caller);
  return caller.role === "operator" ? {} : { admins: { some: { userId: caller.userId } } };
}

/** A condition that an account, given as SQL expressions, administers a group. A ping or a sample has no group. */
export function administers(userId: Sql, role: Sql, groupId: Sql): Sql {
  return sql`(${role} = 'operator' OR ${groupId} IS NULL OR EXISTS (
    SELECT FROM group_admins ga WHERE ga.user_id = ${userId} AND ga.group_id = ${groupId}))`;
}

/** For a query that has a quicker form when no group need be left out. */
export function seesEveryGroup(caller: Caller): boolean {
  requireAccount(caller);
  return caller.role === "operator";
}

/** `administers`, for the caller. */
export function seesGroup(caller: Caller, groupId: Sql): Sql {
  return seesEveryGroup(caller) ? sql`true` : administers(sql`${caller.userId}`, sql`'admin'`, groupId);
}

/** A query for the ids of the accounts that administer a group. */
export function adminsOf(groupId: Sql): Sql {
  return sql`SELECT user_id FROM group_admins WHERE group_id = ${groupId} UNION SELECT id FROM users WHERE role = 'operator'`;
}

/** Even an operator sees only its own endpoints. */
export function ownEndpoints(caller: Caller): { ownerId: string } {
  requireAccount(caller);
  return { ownerId: caller.userId };
}

export async function findOwnEndpoint(db: Queryable, caller: Caller, id: string): Promise<Endpoint> {
  const endpoint = await db.endpoint.findFirst({ where: { id: cleanId(id), ...ownEndpoints(caller) } });
  if (!endpoint) throw notFound("endpoint");
  return endpoint;
}
