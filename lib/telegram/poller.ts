import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "grammy";
import { type BotSignal, botRefusal, createBotApi } from "@/lib/outbound/bot-api";
import { databaseNow, sql } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";
import { isBanWaiting } from "./bans";
import { type BotProblem, LASTING_PROBLEMS, learnUsername } from "./bot";
import { receiveUpdate } from "./receive";
import { ALLOWED_UPDATES, telegramUpdate } from "./update";

const LEASE = sql`interval '12 seconds'`;
const RENEW_EVERY_MS = 2000;
const LONG_POLL_SECONDS = 25;
const UPDATES_IN_A_POLL = 100;
const LONGEST_PAUSE_MS = 30_000;
/** A handover between instances can cause one conflict. Two pollers take turns at winning, so a success proves nothing. */
const CONFLICTS_TO_STOP = 3;
const CONFLICTS_WITHIN_MS = 5 * 60_000;

const ADVICE: Record<(typeof LASTING_PROBLEMS)[number], string> = {
  has_webhook: "the bot has a webhook. Use a bot of its own, or forward its updates with TELEGRAM_UPDATES=push",
  polled_elsewhere:
    "another program polls the bot. Use a bot of its own, or forward its updates with TELEGRAM_UPDATES=push",
  bad_token: "Telegram doesn't accept TELEGRAM_BOT_TOKEN",
};

/** Long-polls for updates while this instance holds the lease in the database. */
class Poller {
  readonly #id = randomUUID();
  readonly #api: Api;
  readonly #stopping = new AbortController();
  readonly #running: Promise<void>;
  /** Set while this instance polls. */
  #term: { end: AbortController; over: Promise<void> } | undefined;
  #conflicts: number[] = [];

  constructor(
    private readonly service: Service,
    private readonly botId: number,
  ) {
    this.#api = createBotApi(service, (LONG_POLL_SECONDS + 10) * 1000);
    this.#running = this.#run();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      const holds = await this.#takeLease(isFirst).catch((error: unknown) => {
        this.service.log.error({ err: error }, "The lease on polling Telegram could not be taken");
        return false;
      });
      if (!holds) await this.#endTerm();
      else if (!this.#term) {
        const end = new AbortController();
        const over = this.#poll(end.signal).finally(() => {
          this.#term = undefined;
        });
        this.#term = { end, over };
      }
      await sleep(RENEW_EVERY_MS, undefined, { signal }).catch(() => {});
    }
    await this.#endTerm();
    await this.#write({ poller: null, leaseEndsAt: null }).catch(() => {});
  }

  async #endTerm(): Promise<void> {
    this.#term?.end.abort();
    await this.#term?.over;
  }

  /** A start is the operator's way of trying again. On the embedded database, any other holder is dead. */
  async #takeLease(isFirst: boolean): Promise<boolean> {
    const { db, settings } = this.service;
    const taken = await db.$executeRaw(sql`
      INSERT INTO telegram_bots AS b (id, poller, lease_ends_at) VALUES (${this.botId}, ${this.#id}, now() + ${LEASE})
      ON CONFLICT (id) DO UPDATE SET poller = excluded.poller, lease_ends_at = excluded.lease_ends_at,
        problem = CASE WHEN NOT ${isFirst} THEN b.problem END
      WHERE (b.poller = excluded.poller OR (b.lease_ends_at > now()) IS NOT TRUE OR ${!settings.databaseUrl})
        AND (${isFirst} OR b.problem IS NULL OR b.problem <> ALL (${[...LASTING_PROBLEMS]}::text[]))`);
    return taken > 0;
  }

  async #write(data: {
    problem?: BotProblem | null;
    caughtUpAt?: Date;
    poller?: null;
    leaseEndsAt?: null;
  }): Promise<void> {
    await this.service.db.telegramBot.updateMany({ where: { id: this.botId, poller: this.#id }, data });
  }

  /** Never rejects. */
  async #poll(signal: AbortSignal): Promise<void> {
    let [offset, failures, isIntroduced] = [undefined as number | undefined, 0, false];
    while (!signal.aborted) {
      try {
        if (!isIntroduced) {
          if ((await this.#api.getWebhookInfo(signal as BotSignal)).url) return await this.#giveUp("has_webhook");
          await learnUsername(this.service);
        }
        offset = await this.#fetch(offset, !isIntroduced || failures > 0, signal);
        [failures, isIntroduced] = [0, true];
      } catch (error) {
        if (signal.aborted) return;
        const problem = this.#judge(error);
        if (problem && problem !== "unreachable") return this.#giveUp(problem).catch(() => {});
        if (failures++ === 0) this.service.log.warn({ err: error }, "Telegram's updates could not be received");
        if (problem) await this.#write({ problem }).catch(() => {});
        const askedMs = (botRefusal(error)?.parameters.retry_after ?? 0) * 1000;
        const pauseMs = Math.max(askedMs, Math.min(250 * 2 ** failures, LONGEST_PAUSE_MS));
        await sleep(pauseMs, undefined, { signal }).catch(() => {});
      }
    }
  }

  /** Gives the next offset. Sending that is what confirms these updates, so it is given only once all are stored. */
  async #fetch(offset: number | undefined, isProbe: boolean, signal: AbortSignal): Promise<number | undefined> {
    const { db, log, scheduler } = this.service;
    // A waiting ban is published only once a poll has shown that nothing lifted it.
    const banWaits = await isBanWaiting(db);
    const timeout = isProbe ? 0 : banWaits ? 1 : LONG_POLL_SECONDS;
    const updates = await this.#api.getUpdates(
      { offset, timeout, limit: UPDATES_IN_A_POLL, allowed_updates: ALLOWED_UPDATES },
      signal as BotSignal,
    );
    const caughtUpAt = updates.length < UPDATES_IN_A_POLL ? await databaseNow(db) : undefined;
    for (const update of updates) {
      const { data, error } = telegramUpdate.safeParse(update);
      if (data) await receiveUpdate(this.service, data);
      else log.warn({ err: error, update: update.update_id }, "An update from Telegram could not be read");
    }
    await this.#write({ problem: null, caughtUpAt });
    if (banWaits) await scheduler.wakeUpkeep();
    // With nothing left to confirm there is no offset, since after a quiet week the next id may be a lower one.
    const last = updates.at(-1);
    return last && last.update_id + 1;
  }

  #judge(error: unknown): BotProblem | undefined {
    const { error_code: code, description = "" } = botRefusal(error) ?? {};
    if (code === 401 || code === 404) return "bad_token";
    if (code !== 409) return code || (error as Error).name === "HttpError" ? "unreachable" : undefined;
    if (/webhook/i.test(description)) return "has_webhook";
    this.#conflicts = [...this.#conflicts.filter((at) => at > Date.now() - CONFLICTS_WITHIN_MS), Date.now()];
    return this.#conflicts.length >= CONFLICTS_TO_STOP ? "polled_elsewhere" : undefined;
  }

  async #giveUp(problem: keyof typeof ADVICE): Promise<void> {
    this.#conflicts = [];
    this.service.log.error({ problem }, `Stopped polling Telegram: ${ADVICE[problem]}`);
    await this.#write({ problem, poller: null, leaseEndsAt: null });
  }
}

/** Does nothing unless the settings ask for polling. */
export function startPolling(service: Service): { stop(): Promise<void> } | undefined {
  const { telegram } = service.settings;
  return telegram?.updates === "poll" ? new Poller(service, telegram.botId) : undefined;
}
