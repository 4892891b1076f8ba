import { Dispatcher } from "@/lib/delivery/dispatcher";
import { findDueEndpoints } from "@/lib/delivery/due";
import { Shift, type ShiftReport } from "@/lib/delivery/shift";
import type { Service } from "@/lib/platform/service";
import { upkeepRound } from "@/lib/upkeep/chores";
import { DELIVERIES_DUE } from "./events";
import { clearPending, forgetExpiredRuns } from "./pending-runs";
import { deliveryKey, type RunRequests, UPKEEP_KEY } from "./run-requests";

/** A step takes one of a self-hosted server's 100 workers for as long as it waits, so a process holds no more than this. */
export const MOST_WAITING_STEPS = 24;
/** A live run is never this late, so the sweep leaves alone what is less overdue. */
const OVERDUE_MS = 2000;
const UPKEEP_STEP_MS = 5000;
/** Roll-ups, the search index and vacuuming follow delivery by about this long. */
const UPKEEP_AFTER_DELIVERY_MS = 3000;
/** Long enough that the step goes to another instance, or to this one after its restart. */
const RESTART_WAIT_MS = 2000;

export interface AttemptStep extends ShiftReport {
  startedAt: number;
  endedAt: number;
}

const NO_WORK: ShiftReport = { succeeded: 0, failed: 0, appointments: [] };

/** What the functions' steps do in this process. Each is safe to run twice, because Postgres decides what is due. */
export class Steps {
  readonly #dispatcher: Dispatcher;
  readonly #shifts = new Map<number, Shift>();
  /** Each ends its step early, oldest first. */
  readonly #waiting = new Set<() => void>();
  readonly #unfinished = new Set<Promise<unknown>>();
  #stopping = false;

  /** `longLived` means that the process keeps running between requests. */
  constructor(
    private readonly service: Service,
    private readonly requests: RunRequests,
    private readonly longLived: boolean,
  ) {
    this.#dispatcher = new Dispatcher(service);
  }

  /** Hands new work to a step that is at that endpoint now, and says whether there is one. */
  nudge(serial: number): boolean {
    const shift = this.#shifts.get(serial);
    shift?.wake();
    return shift?.open ?? false;
  }

  async attempt(serial: number, attempt: number, jitter: number): Promise<AttemptStep> {
    await clearPending(this.service.db, deliveryKey(serial));
    const startedAt = Date.now();
    let report = NO_WORK;
    if (this.#stopping) report = { ...NO_WORK, appointments: [{ at: startedAt + RESTART_WAIT_MS, attempt }] };
    else if (!this.nudge(serial)) report = await this.#waitFor(serial, this.#work(serial, attempt, jitter));
    return { ...report, startedAt, endedAt: Date.now() };
  }

  async sweep(): Promise<{ overdueEndpoints: number }> {
    await forgetExpiredRuns(this.service.db);
    const overdue = await findDueEndpoints(this.service.db, -OVERDUE_MS);
    await Promise.all([
      this.requests.deliveries(overdue.flatMap(({ serial }) => (this.nudge(serial) ? [] : serial))),
      this.requests.upkeep(),
    ]);
    return { overdueEndpoints: overdue.length };
  }

  async upkeep(): Promise<{ more: boolean }> {
    await clearPending(this.service.db, UPKEEP_KEY);
    const endsAt = Date.now() + UPKEEP_STEP_MS;
    let more = true;
    while (more && Date.now() < endsAt && !this.#stopping) more = await upkeepRound(this.service);
    if (more) await this.requests.upkeep(this.#stopping ? RESTART_WAIT_MS : 0);
    return { more };
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    for (const shift of this.#shifts.values()) shift.close();
    await this.#dispatcher.stop();
    await Promise.all(this.#unfinished);
  }

  async #work(serial: number, attempt: number, jitter: number): Promise<ShiftReport> {
    const shift = new Shift(this.#dispatcher, serial, jitter);
    this.#shifts.set(serial, shift);
    const report = await shift.work(attempt);
    if (this.#shifts.get(serial) === shift) this.#shifts.delete(serial);
    if (report.succeeded + report.failed > 0) await this.requests.upkeep(UPKEEP_AFTER_DELIVERY_MS);
    return report;
  }

  /**
   * When receivers that hang would fill Inngest's workers, the oldest step ends early. Its requests finish here,
   * under their leases, and a new run takes their retries.
   */
  async #waitFor(serial: number, work: Promise<ShiftReport>): Promise<ShiftReport> {
    if (!this.longLived) return work;
    const report = await new Promise<ShiftReport | undefined>((resolve, reject) => {
      const endEarly = (): void => {
        this.#waiting.delete(endEarly);
        resolve(undefined);
      };
      work.then(resolve, reject).finally(endEarly);
      const [oldest] = this.#waiting.add(endEarly);
      if (this.#waiting.size > MOST_WAITING_STEPS) oldest?.();
    });
    if (report) return report;
    const handOver = work.then(async ({ appointments }) => {
      if (appointments.length > 0)
        await this.requests.send([{ name: DELIVERIES_DUE, data: { endpoint: serial, appointments } }]);
      this.#unfinished.delete(handOver);
    });
    this.#unfinished.add(handOver);
    return NO_WORK;
  }
}
