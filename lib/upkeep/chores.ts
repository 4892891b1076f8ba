import { purgeDeletedEndpoints } from "@/lib/endpoints/delete";
import { pruneRoutingHistory } from "@/lib/history/events/reasons";
import { sendMissedJob } from "@/lib/history/missed";
import { replayJob } from "@/lib/history/replay";
import { pruneHistory } from "@/lib/history/retention";
import { dropEmptySegments, indexForSearch } from "@/lib/history/search/segments";
import { pruneRollUps } from "@/lib/history/statistics/prune";
import { rollUp } from "@/lib/history/statistics/roll-up";
import { mailChannel } from "@/lib/notices/mail-channel";
import { sendOutbox } from "@/lib/notices/outbox";
import { advanceNextJob } from "@/lib/platform/jobs";
import { perService, type Service } from "@/lib/platform/service";
import { cancelWaitingJob, sendBacklogJob } from "@/lib/queue/backlog-jobs";
import { checkAdmins } from "@/lib/telegram/admin-check";
import { settleBans } from "@/lib/telegram/bans";
import { telegramChannel } from "@/lib/telegram/notice-channel";
import { forgetUpdates } from "@/lib/telegram/receive";
import { forgetExpired } from "./expiry";
import { vacuumBusyTables } from "./vacuum";

const MINUTE_MS = 60_000;

interface Chore {
  name: string;
  /** How long it rests once it has caught up. Without this it runs in every round. */
  restMs?(service: Service): number;
  /** Does one short slice, and says whether more is waiting. */
  slice(service: Service): Promise<boolean>;
}

/** The ways that notices leave the dashboard. */
const CHANNELS = [mailChannel, telegramChannel];

const CHORES: Chore[] = [
  {
    name: "jobs",
    slice: (service) => advanceNextJob(service, [sendBacklogJob, cancelWaitingJob, replayJob, sendMissedJob]),
  },
  { name: "Telegram's bans", slice: settleBans },
  { name: "Telegram's admins", slice: checkAdmins },
  { name: "Telegram's old updates", restMs: () => 10 * MINUTE_MS, slice: forgetUpdates },
  { name: "outbox", slice: (service) => sendOutbox(service, CHANNELS) },
  { name: "roll-ups", restMs: () => 1000, slice: rollUp },
  { name: "old roll-ups", restMs: () => 10 * MINUTE_MS, slice: pruneRollUps },
  { name: "routing history", restMs: () => 60 * MINUTE_MS, slice: pruneRoutingHistory },
  { name: "deleted endpoints", slice: purgeDeletedEndpoints },
  {
    name: "retention",
    restMs: ({ settings }) => Math.min(settings.retentionMs / 10, 60 * MINUTE_MS),
    slice: pruneHistory,
  },
  { name: "search index", restMs: () => 1000, slice: indexForSearch },
  {
    name: "old search index",
    restMs: ({ settings }) => Math.min(settings.retentionMs / 10, 60 * MINUTE_MS),
    slice: dropEmptySegments,
  },
  { name: "expired rows", restMs: () => 60 * MINUTE_MS, slice: forgetExpired },
  { name: "vacuum", restMs: () => 5000, slice: vacuumBusyTables },
];

const restingUntil = perService("chores", () => new Map<string, number>());

/** One slice of each chore that is due. Both schedulers repeat it while it says that more is waiting. Never rejects. */
export async function upkeepRound(service: Service): Promise<boolean> {
  const resting = restingUntil(service);
  let more = false;
  for (const { name, restMs, slice } of CHORES) {
    if (Date.now() < (resting.get(name) ?? 0)) continue;
    try {
      if (await slice(service)) more = true;
      else resting.set(name, Date.now() + (restMs?.(service) ?? 0));
    } catch (error) {
      service.log.error({ err: error, chore: name }, "Upkeep failed");
    }
  }
  return more;
}
