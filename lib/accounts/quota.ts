import type { Queryable } from "@/lib/platform/database";
import { AppError } from "@/lib/platform/errors";
import { type Text, text } from "@/lib/platform/text";
import { type Allowance, spendAllowance } from "@/lib/platform/throttle";

/** Counts one use, and refuses one too many with the rule and the wait. */
export async function chargeQuota(db: Queryable, allowance: Allowance, rule: Text): Promise<void> {
  const wait = await spendAllowance(db, allowance);
  if (wait === undefined) return;
  const message = text(`${rule.en} Try again in ${wait} s.`, `${rule.ms} Cuba lagi dalam ${wait} s.`);
  throw new AppError("rate_limited", message, [], wait);
}
