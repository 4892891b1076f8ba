import { z } from "zod";
import { type Caller, ownEndpoints } from "@/lib/accounts/access";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";

export const unread = z.object({ count: z.int().describe("They are the newest ones.") });
export type Unread = z.infer<typeof unread>;

export const readMark = z.strictObject({
  through: z
    .string()
    .trim()
    .regex(/^ntc_\d{1,15}$/i)
    .describe("The id of the newest notice that was seen."),
});

export async function countUnread({ db }: Service, caller: Caller): Promise<Unread> {
  const own = ownEndpoints(caller);
  const { lastNoticeRead } = await db.user.findUniqueOrThrow({ where: { id: own.ownerId } });
  return { count: await db.notice.count({ where: { ...own, id: { gt: lastNoticeRead } } }) };
}

/** It names a notice, so that one which arrives meanwhile stays unread. */
export async function markRead(service: Service, caller: Caller, input: unknown): Promise<Unread> {
  const own = ownEndpoints(caller);
  const through = Number(parseInput(readMark, input).through.slice("ntc_".length));
  const seen = await service.db.notice.findFirst({ where: { ...own, id: { lte: through } }, orderBy: { id: "desc" } });
  if (seen) {
    await service.db.user.updateMany({
      where: { id: own.ownerId, lastNoticeRead: { lt: seen.id } },
      data: { lastNoticeRead: seen.id },
    });
  }
  return countUnread(service, caller);
}
