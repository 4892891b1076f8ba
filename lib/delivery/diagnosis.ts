import { z } from "zod";
import { type Caller, findOwnEndpoint } from "@/lib/accounts/access";
import { timeText } from "@/lib/platform/fields";
import type { Service } from "@/lib/platform/service";
import { adviceFields, adviceFor } from "./advice";
import { FAILURES_TO_DISABLE, HOURS_WITHOUT_SUCCESS_TO_DISABLE } from "./health";

export const diagnosis = z.object({
  ...adviceFields,
  failures_to_disable: z.int().describe("How many attempts in a row must fail before it can be disabled."),
  hours_to_disable: z.int().describe("How long it must have had no success."),
  protected_until: timeText.nullable().describe("Set while a recent success keeps it from being disabled."),
});
export type Diagnosis = z.infer<typeof diagnosis>;

export async function diagnoseEndpoint({ db }: Service, caller: Caller, id: string): Promise<Diagnosis> {
  const { serial } = await findOwnEndpoint(db, caller, id);
  const { lastError, lastSuccessAt } = await db.endpointHealth.findUniqueOrThrow({ where: { endpointSerial: serial } });
  const protectedUntil = (lastSuccessAt?.getTime() ?? 0) + HOURS_WITHOUT_SUCCESS_TO_DISABLE * 3_600_000;
  return {
    ...adviceFor(lastError, caller.locale),
    failures_to_disable: FAILURES_TO_DISABLE,
    hours_to_disable: HOURS_WITHOUT_SUCCESS_TO_DISABLE,
    protected_until: protectedUntil > Date.now() ? new Date(protectedUntil).toISOString() : null,
  };
}
