import { z } from "zod";
import { invalidField, notFound } from "@/lib/platform/errors";
import { label, oneOf, timeText } from "@/lib/platform/fields";
import type { ApiKey } from "@/lib/platform/generated/client";
import { cleanId, newId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, idCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { type Caller, manageableUsers } from "./access";
import { audit } from "./audit";
import { hashToken, randomToken } from "./tokens";
import { findManageableUser } from "./users";

const SCOPES = ["full", "publish"] as const;

export const keyView = z
  .object({
    id: z.string(),
    user_id: z.string(),
    name: z.string(),
    scope: z.enum(SCOPES),
    hint: z.string().describe("The key's last four characters."),
    created_at: timeText,
    last_used_at: timeText.nullable().describe("Accurate to a minute."),
  })
  .meta({ id: "ApiKey" });
export type KeyView = z.infer<typeof keyView>;

export const createdKey = keyView.extend({ key: z.string().describe("Shown only here.") });

export const newKey = z.strictObject({ name: label(100).min(1), scope: oneOf(SCOPES).nullish() });

function presentKey(key: ApiKey): KeyView {
  return {
    id: key.id,
    user_id: key.userId,
    name: key.name,
    scope: key.scope,
    hint: key.hint,
    created_at: key.createdAt.toISOString(),
    last_used_at: key.lastUsedAt?.toISOString() ?? null,
  };
}

export function createKey(
  { db }: Service,
  caller: Caller,
  userId: string,
  input: unknown,
): Promise<z.infer<typeof createdKey>> {
  return db.$transaction(async (tx) => {
    const user = await findManageableUser(tx, caller, userId);
    const { name, scope } = parseInput(newKey, input);
    if (scope === "publish" && user.role !== "operator") {
      throw invalidField(
        "scope",
        text(
          "Only an operator's account can have a publish key.",
          "Hanya akaun pengendali boleh mempunyai kunci penerbitan.",
        ),
      );
    }
    const key = `telm_${randomToken()}`;
    const stored = await tx.apiKey.create({
      data: {
        id: newId("key"),
        userId: user.id,
        name,
        scope: scope ?? "full",
        hash: hashToken(key),
        hint: key.slice(-4),
      },
    });
    await audit(tx, caller, "key.created", stored.id, { name, scope: stored.scope, email: user.email });
    return { ...presentKey(stored), key };
  });
}

export async function listKeys(
  { db }: Service,
  caller: Caller,
  userId: string,
  query: unknown,
): Promise<Page<KeyView>> {
  const user = await findManageableUser(db, caller, userId);
  const { cursor, limit } = parseInput(pageQuery, query);
  const keys = await db.apiKey.findMany({
    where: { userId: user.id, id: { lt: decodeCursor(cursor, idCursor)?.[0] } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(keys, limit, presentKey, (key) => [key.id]);
}

export function revokeKey({ db }: Service, caller: Caller, id: string): Promise<void> {
  return db.$transaction(async (tx) => {
    const key = await tx.apiKey.findFirst({ where: { id: cleanId(id), user: manageableUsers(caller) } });
    if (!key) throw notFound("key");
    await tx.apiKey.deleteMany({ where: { id: key.id } });
    await audit(tx, caller, "key.revoked", key.id, { name: key.name });
  });
}
