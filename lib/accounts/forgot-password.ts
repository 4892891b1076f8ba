import { z } from "zod";
import { email } from "@/lib/platform/fields";
import type { Service } from "@/lib/platform/service";
import { spendAllowance } from "@/lib/platform/throttle";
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
