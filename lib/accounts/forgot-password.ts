import { z } from "zod";
import { notFound } from "@/lib/platform/errors";
import { email } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { spendAllowance } from "@/lib/platform/throttle";
import { firstOperator } from "./first-operator";
import { createLink } from "./links";

/** Keeps a stranger from filling someone's mailbox. The links already sent still work. */
const RESET_MAILS = { uses: 3, windowSeconds: 3600 };

export const resetRequest = z.object({ email });

/** How long it takes tells whether the account exists, so whoever asked must be answered before it runs. */
export async function mailResetLink(service: Service, request: z.infer<typeof resetRequest>): Promise<void> {
  const { db, settings, scheduler } = service;
  const user = settings.mail && (await db.user.findUnique({ where: request }));
  if (!user || (await spendAllowance(db, { key: `reset:${user.id}`, ...RESET_MAILS })) !== undefined) return;
  await createLink(service, db, user.id, "reset");
  await scheduler.wakeUpkeep();
}

/** For someone at the service's own machine, who needs no account to ask. With no address it is the first operator's. */
export async function createRescueLink(service: Service, typedEmail: string | undefined): Promise<string> {
  const { db } = service;
  const user = typedEmail
    ? await db.user.findUnique({ where: parseInput(resetRequest, { email: typedEmail }) })
    : await firstOperator(db);
  if (!user) throw notFound("account");
  return createLink(service, db, user.id, user.email ? "reset" : "setup");
}
