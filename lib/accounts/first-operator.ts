import type { Queryable } from "@/lib/platform/database";
import type { User } from "@/lib/platform/generated/client";

/** Fixed, so that instances which start together create the same row. */
export const FIRST_OPERATOR_ID = "usr_0";

/** It exists before anyone claims it, so that TELM_OPERATOR_KEY has an account to act as. */
export async function firstOperator(db: Queryable): Promise<User> {
  await db.user.createMany({ data: { id: FIRST_OPERATOR_ID, role: "operator" }, skipDuplicates: true });
  return db.user.findUniqueOrThrow({ where: { id: FIRST_OPERATOR_ID } });
}
