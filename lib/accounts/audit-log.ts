import { z } from "zod";
import { timeText } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, numberCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { type Caller, manageableUsers } from "./access";
import type { AuditAction } from "./audit";

export const auditEntryView = z
  .object({
    id: z.string(),
    action: z.string().describe("Such as `endpoint.created`."),
    actor_id: z.string(),
    actor_name: z.string(),
    key_id: z.string().nullable().describe("The API key that was used, if one was."),
    target_id: z.string(),
    detail: z.record(z.string(), z.unknown()),
    created_at: timeText,
  })
  .meta({ id: "AuditEntry" });
export type AuditEntryView = z.infer<typeof auditEntryView> & { action: AuditAction };

/** A URL's path and query often hold a token, so only its owner sees more than where it leads. */
export function originOf(url: string): string {
  return new URL(url).origin;
}

export async function listAudit({ db }: Service, caller: Caller, query: unknown): Promise<Page<AuditEntryView>> {
  // An entry outlives its account, so this names the id and joins nothing.
  const actorId = manageableUsers(caller).id as string | undefined;
  const { cursor, limit } = parseInput(pageQuery, query);
  const entries = await db.auditEntry.findMany({
    where: { actorId, id: { lt: decodeCursor(cursor, numberCursor)?.[0] } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(
    entries,
    limit,
    (entry) => {
      const detail = entry.detail as Record<string, unknown>;
      const url = entry.actorId !== caller.userId && typeof detail.url === "string" ? originOf(detail.url) : detail.url;
      return {
        id: `aud_${entry.id}`,
        action: entry.action as AuditAction,
        actor_id: entry.actorId,
        actor_name: entry.actorName,
        key_id: entry.keyId,
        target_id: entry.targetId,
        detail: { ...detail, url },
        created_at: entry.createdAt.toISOString(),
      };
    },
    (entry) => [Number(entry.id)],
  );
}
