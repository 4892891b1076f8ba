import { z } from "zod";
import { type Caller, ownEndpoints } from "@/lib/accounts/access";
import { adviceFields, adviceFor } from "@/lib/delivery/advice";
import { timeText } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, numberCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import type { Service } from "@/lib/platform/service";

export const noticeView = z
  .object({
    id: z.string(),
    kind: z.enum(["endpoint.failing", "endpoint.disabled", "endpoint.recovered"]),
    endpoint_id: z.string(),
    status_code: z.int().nullable().describe("Of the attempt that caused the notice."),
    ...adviceFields,
    read: z.boolean(),
    created_at: timeText,
  })
  .meta({ id: "Notice" });
export type NoticeView = z.infer<typeof noticeView>;

export async function listNotices({ db }: Service, caller: Caller, query: unknown): Promise<Page<NoticeView>> {
  const own = ownEndpoints(caller);
  const { cursor, limit } = parseInput(pageQuery, query);
  const { lastNoticeRead } = await db.user.findUniqueOrThrow({ where: { id: own.ownerId } });
  const notices = await db.notice.findMany({
    where: { ...own, id: { lt: decodeCursor(cursor, numberCursor)?.[0] } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(
    notices,
    limit,
    (notice) => ({
      id: `ntc_${notice.id}`,
      kind: notice.kind as NoticeView["kind"],
      endpoint_id: notice.endpointId,
      status_code: notice.statusCode,
      ...adviceFor(notice.error, caller.locale),
      read: notice.id <= lastNoticeRead,
      created_at: notice.createdAt.toISOString(),
    }),
    (notice) => [Number(notice.id)],
  );
}
