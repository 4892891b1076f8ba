import type { Scheduler, SchedulerState, Service } from "@/lib/platform/service";
import { type ClaimReport, Dispatcher, type Watcher } from "./dispatcher";
import { findDueEndpoints } from "./due";
import { drawJitter } from "./retry-policy";
import type { Outcome } from "./types";

/** Work is normally announced by a wake-up. Polling finds later retries, and whatever a dead process left. */
const POLL_MS = 2000;
const UPKEEP_EVERY_MS = 10_000;

/** The built-in scheduler, for one machine. */
export class TimerScheduler implements Scheduler, Watcher {
  readonly engine = "timer";
  readonly #dispatcher: Dispatcher;
  readonly #alarms = new Map<number, { at: number; timeout: NodeJS.Timeout }>();
  #intervals: NodeJS.Timeout[] = [];
  #polling: Promise<void> | undefined;
  #upkeep: Promise<void> | undefined;
  #upkeepWanted = false;

  /** `upkeepRound` does a slice of each chore, and says whether more is waiting. */
  constructor(
    private readonly service: Service,
    private readonly upkeepRound: (service: Service) => Promise<boolean>,
  ) {
    this.#dispatcher = new Dispatcher(service);
  }

  get #running(): boolean {
    return this.#intervals.length > 0;
  }

  start(): void {
    const poll = (): void => {
      this.#polling ??= this.#poll().finally(() => {
        this.#polling = undefined;
      });
    };
    this.#intervals = [setInterval(poll, POLL_MS), setInterval(() => void this.wakeUpkeep(), UPKEEP_EVERY_MS)];
    poll();
    void this.wakeUpkeep();
  }

  async wake(serials: number[]): Promise<void> {
    if (this.#running) for (const serial of serials) this.#dispatcher.wake(serial, this);
  }

  async wakeUpkeep(inMs = 0): Promise<void> {
    if (inMs > 0) return void setTimeout(() => void this.wakeUpkeep(), inMs).unref();
    this.#upkeepWanted = true;
    if (this.#running) this.#upkeep ??= this.#keepUp();
  }

  async state(): Promise<SchedulerState> {
    return { engine: this.engine, reachable: this.#running };
  }

  async stop(): Promise<void> {
    for (const interval of this.#intervals.splice(0)) clearInterval(interval);
    for (const { timeout } of this.#alarms.values()) clearTimeout(timeout);
    await Promise.all([this.#dispatcher.stop(), this.#polling, this.#upkeep]);
  }

  jitter(): number {
    return drawJitter();
  }

  claimed(serial: number, { moreInMs, retryInMs }: ClaimReport): void {
    if (moreInMs === 0) this.#dispatcher.wake(serial, this);
    else if (moreInMs !== null) this.#wakeIn(serial, moreInMs);
    else if (retryInMs !== null) this.#wakeIn(serial, retryInMs);
  }

  settled(serial: number, outcome: Outcome | undefined): void {
    if (outcome?.next.status === "pending") this.#wakeIn(serial, outcome.next.retryInMs);
  }

  async #poll(): Promise<void> {
    try {
      for (const { serial, inMs } of await findDueEndpoints(this.service.db, POLL_MS)) this.#wakeIn(serial, inMs);
    } catch (error) {
      this.service.log.error({ err: error }, "Due deliveries could not be looked up");
    }
  }

  /** Only an endpoint's earliest alarm is kept, because the claim that it causes reports the next. */
  #wakeIn(serial: number, inMs: number): void {
    const at = Date.now() + inMs;
    const set = this.#alarms.get(serial);
    if (!this.#running || inMs > 2 * POLL_MS || (set && set.at <= at)) return;
    clearTimeout(set?.timeout);
    const timeout = setTimeout(
      () => {
        this.#alarms.delete(serial);
        this.#dispatcher.wake(serial, this);
      },
      Math.max(inMs, 0),
    );
    this.#alarms.set(serial, { at, timeout });
  }

  async #keepUp(): Promise<void> {
    do {
      this.#upkeepWanted = false;
      if (await this.upkeepRound(this.service)) this.#upkeepWanted = true;
    } while (this.#upkeepWanted && this.#running);
    this.#upkeep = undefined;
  }
}
