import { createBatcher } from "@/lib/platform/batcher";
import { sql } from "@/lib/platform/database";
import { AppError } from "@/lib/platform/errors";
import type { User } from "@/lib/platform/generated/client";
import { queryPrepared } from "@/lib/platform/prepared";
import { perService, type Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import type { Caller } from "./access";
import { firstOperator } from "./first-operator";
import { chargeQuota } from "./quota";
import { hashToken } from "./tokens";

const ADMIN_QUOTAS = [
  { uses: 100, windowSeconds: 1, per: text("second", "saat") },
  { uses: 100_000, windowSeconds: 86_400, per: text("day", "hari") },
];

/** Stands for TELM_OPERATOR_KEY where a key's id would. */
const SETTINGS_KEY_ID = "TELM_OPERATOR_KEY";

export function callerOf(user: Pick<User, "id" | "email" | "role">, keyId: string | null = null): Caller {
  return { userId: user.id, name: user.email ?? "operator", role: user.role, scope: "full", keyId, locale: "en" };
}

/** Keys are never cached, so revoking one works at once on every instance. Concurrent calls share a query instead. */
const findKeyHolder = perService("key lookup", ({ pool }) =>
  createBatcher<string, Caller | undefined>({
    weigh: () => 1 / 1000,
    async run(hashes) {
      const holders = await queryPrepared<Caller & { hash: string }>(
        pool,
        "find key",
        sql`
        WITH used AS (
          UPDATE api_keys SET last_used_at = now()
          WHERE id IN (
            SELECT id FROM api_keys
            WHERE hash = ANY(${hashes}) AND (last_used_at IS NULL OR last_used_at < now() - interval '1 minute')
            FOR UPDATE SKIP LOCKED
          )
        )
        SELECT k.hash, k.id AS "keyId", k.scope::text, u.id AS "userId", u.role::text, coalesce(u.email, 'operator') AS name,
          'en' AS locale
        FROM api_keys k JOIN users u ON u.id = k.user_id WHERE k.hash = ANY(${hashes})`,
      );
      return hashes.map((hash) => holders.find((holder) => holder.hash === hash));
    },
  }),
);

/** The first operator can't be removed, so this one may be cached. */
const settingsKey = perService("operator key", ({ settings }): { hash?: string; caller?: Caller } => ({
  hash: settings.operatorKey && hashToken(settings.operatorKey),
}));

async function chargeQuotas({ db }: Service, { userId }: Caller): Promise<void> {
  for (const { uses, windowSeconds, per } of ADMIN_QUOTAS) {
    const rule = text(
      `An account can make ${uses} API calls a ${per.en}.`,
      `Satu akaun boleh membuat ${uses} panggilan API se${per.ms}.`,
    );
    await chargeQuota(db, { key: `api:${windowSeconds}:${userId}`, uses, windowSeconds }, rule);
  }
}

export async function authenticateKey(service: Service, key: string | undefined): Promise<Caller> {
  if (!key) {
    throw new AppError(
      "unauthenticated",
      text("Send an API key as `Authorization: Bearer KEY`.", "Hantar kunci API sebagai `Authorization: Bearer KEY`."),
    );
  }
  const hash = hashToken(key);
  const configured = settingsKey(service);
  if (hash === configured.hash) {
    configured.caller ??= callerOf(await firstOperator(service.db), SETTINGS_KEY_ID);
    return configured.caller;
  }
  const caller = await findKeyHolder(service)(hash);
  if (!caller) {
    throw new AppError(
      "unauthenticated",
      text("This API key is unknown or has been revoked.", "Kunci API ini tidak dikenali atau telah dibatalkan."),
    );
  }
  if (caller.role === "admin") await chargeQuotas(service, caller);
  return caller;
}
