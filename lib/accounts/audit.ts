import type { Queryable } from "@/lib/platform/database";
import type { Prisma } from "@/lib/platform/generated/client";
import type { Caller } from "./access";

export type AuditAction =
  | "account.created"
  | "account.removed"
  | "account.password_set"
  | "account.link_created"
  | "account.telegram_linked"
  | "account.telegram_unlinked"
  | "key.created"
  | "key.revoked"
  | "group.saved"
  | "group.admin_added"
  | "group.admin_removed"
  | "endpoint.created"
  | "endpoint.updated"
  | "endpoint.deleted"
  | "endpoint.paused"
  | "endpoint.enabled"
  | "endpoint.secret_rotated"
  | "endpoint.secret_activated"
  | "delivery.replayed"
  | "deliveries.missed_sent"
  | "deliveries.replayed";

/** Call it in the transaction that makes the change. `detail` is shown to people, so it never holds a secret. */
export async function audit(
  tx: Queryable,
  caller: Caller,
  action: AuditAction,
  targetId: string | number,
  detail: Prisma.InputJsonObject = {},
): Promise<void> {
  await tx.auditEntry.create({
    data: {
      actorId: caller.userId,
      actorName: caller.name,
      keyId: caller.keyId,
      action,
      targetId: String(targetId),
      detail,
    },
  });
}
