import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import type { Caller } from "@/lib/accounts/access";
import { numeric } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import { perService, type Service } from "@/lib/platform/service";
import { journalHead, journalQuery, readJournal } from "./journal";

const WATCH_EVERY_MS = 200;
/** On a busy installation the head always moves, mostly for other people's groups. */
const REREAD_EVERY_MS = 1000;

export const waitingJournalQuery = journalQuery.extend({
  wait: numeric(z.number().min(0).max(30))
    .default(0)
    .describe("Seconds to hold the request while there is nothing new. The reply comes as soon as there is."),
});

const watch = perService("journal watch", (): { nextHead?: Promise<number>; stopping?: boolean } => ({}));

/** However many readers wait, they share one query. Another instance may publish, so it is the database that is asked. */
function nextHead(service: Service): Promise<number> {
  const shared = watch(service);
  shared.nextHead ??= setTimeout(WATCH_EVERY_MS).then(() => {
    shared.nextHead = undefined;
    return journalHead(service.db);
  });
  return shared.nextHead;
}

/** Answers those who wait, so that they don't hold up a shutdown. */
export function endJournalWaits(service: Service): void {
  watch(service).stopping = true;
}

/** `readJournal` with long polling, which lets a follower see events at once on few calls. */
export async function awaitJournal(
  service: Service,
  caller: Caller,
  query: unknown,
  signal: () => AbortSignal,
): Promise<string> {
  const { wait, ...asked } = parseInput(waitingJournalQuery, query);
  if (wait === 0) return readJournal(service, caller, asked);
  const deadline = performance.now() + wait * 1000;
  let head = await journalHead(service.db);
  let page = await readJournal(service, caller, asked);
  let rereadAt = 0;
  while (page.startsWith('{"data":[]') && performance.now() < deadline) {
    const latest = await nextHead(service);
    if (signal().aborted || watch(service).stopping) break;
    if (latest === head || performance.now() < rereadAt) continue;
    [head, rereadAt] = [latest, performance.now() + REREAD_EVERY_MS];
    page = await readJournal(service, caller, { ...asked, cursor: JSON.parse(page).next_cursor });
  }
  return page;
}
