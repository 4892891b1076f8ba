import { setTimeout as sleep } from "node:timers/promises";
import type { ClaimReport, Dispatcher, Watcher } from "./dispatcher";
import type { Outcome } from "./types";

/** How long a shift starts requests for. It then waits for their answers, so it lasts at most this and one timeout. */
const OPEN_MS = 5000;
/** It stays this long after its last delivery, so that a steady stream doesn't pay the scheduler's delay for each. */
const LINGER_MS = 300;
/** It sits out a wait this short, for a rate limit or for clocks that disagree, and reports a longer one. */
const SHORT_WAIT_MS = 500;
const CHECK_EVERY_MS = 20;

/** A time, in milliseconds, at which an endpoint has work, and which attempt of the round that will be. */
export interface Appointment {
  at: number;
  attempt: number;
}

export interface ShiftReport {
  succeeded: number;
  failed: number;
  appointments: Appointment[];
}

/** Rounds up by under 2% of the wait, so that retries which are nearly together share an appointment. */
function onGrid(inMs: number): number {
  const grid = 2 ** Math.floor(Math.log2(Math.max(inMs / 50, 1)));
  return Math.ceil((Date.now() + inMs) / grid) * grid;
}

/** A bounded spell of delivery to one endpoint, for a scheduler that works in steps. */
export class Shift implements Watcher {
  /** Whether it still starts requests. */
  open = true;
  readonly #appointments = new Map<number, number>();
  #succeeded = 0;
  #failed = 0;
  /** Wake-ups not yet answered, and deliveries not yet recorded. */
  #outstanding = 0;
  #lastDeliveryAt = 0;
  #nextRetryAt = Number.POSITIVE_INFINITY;
  /** When work that was left behind can start. */
  #resumeAt: number | undefined;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly serial: number,
    private readonly drawnJitter: number,
  ) {}

  /** `attempt` is the number of the appointment that this shift keeps. */
  async work(attempt: number): Promise<ShiftReport> {
    const closesAt = Date.now() + OPEN_MS;
    this.wake();
    while (this.open && Date.now() < closesAt && !this.#isIdle()) await sleep(CHECK_EVERY_MS);
    this.close();
    while (this.#outstanding > 0) await sleep(CHECK_EVERY_MS);
    if (this.#resumeAt !== undefined) this.#appointments.set(this.#resumeAt, attempt);
    const appointments = [...this.#appointments].map(([at, attempt]) => ({ at, attempt }));
    return { succeeded: this.#succeeded, failed: this.#failed, appointments };
  }

  wake(): void {
    if (!this.open) return;
    this.#resumeAt = undefined;
    if (this.dispatcher.wake(this.serial, this)) this.#outstanding++;
  }

  close(): void {
    if (this.open && this.dispatcher.withdraw(this.serial))
      this.claimed(this.serial, { taken: 0, moreInMs: 1, retryInMs: null });
    this.open = false;
  }

  jitter(): number {
    return this.drawnJitter;
  }

  claimed(_serial: number, { taken, moreInMs, retryInMs }: ClaimReport): void {
    this.#outstanding += taken - 1;
    const cameEarly = this.#lastDeliveryAt === 0 && this.#outstanding === 0 && (retryInMs ?? Infinity) <= SHORT_WAIT_MS;
    const inMs = moreInMs ?? (cameEarly ? retryInMs : null);
    if (inMs === null) return;
    this.#resumeAt = Date.now() + inMs;
    if (inMs === 0) this.wake();
    else if (inMs <= SHORT_WAIT_MS) setTimeout(() => this.wake(), inMs);
  }

  settled(_serial: number, outcome: Outcome | undefined): void {
    this.#outstanding--;
    this.#lastDeliveryAt = Date.now();
    if (!outcome) return;
    const { attempt, delivery, next } = outcome;
    if (attempt?.error) this.#failed++;
    else if (attempt) this.#succeeded++;
    if (next.status !== "pending") return;
    const at = onGrid(next.retryInMs);
    this.#appointments.set(at, delivery.roundAttempts + 2);
    this.#nextRetryAt = Math.min(this.#nextRetryAt, at);
  }

  #isIdle(): boolean {
    if (this.#outstanding > 0 || (this.#resumeAt ?? Infinity) <= Date.now() + SHORT_WAIT_MS) return false;
    const lingersUntil = this.#lastDeliveryAt + LINGER_MS;
    return Date.now() >= lingersUntil || this.#nextRetryAt <= lingersUntil;
  }
}
