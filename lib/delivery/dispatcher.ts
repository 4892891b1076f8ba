import { EventEmitter, once } from "node:events";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Service } from "@/lib/platform/service";
import { Capacity, type Holder } from "./capacity";
import { type Ask, type Claim, claimDue } from "./claim";
import { RENEW_EVERY_MS, renewLeases } from "./leases";
import { Recorder } from "./recorder";
import { decideNext, drawJitter } from "./retry-policy";
import { attemptDelivery } from "./send";
import { openTarget, type Target } from "./target";
import type { ClaimedDelivery, Outcome } from "./types";

const MOST_ENDPOINTS_IN_A_CLAIM = 256;
/** How soon to ask again when another instance holds all of an endpoint's slots. */
const CONTENDED_WAIT_MS = 50;
const OUTAGE_WAIT_MS = 500;

/** The deliveries that one claim took for one endpoint. */
interface Batch {
  holder: Holder;
  lease: number;
  claimedAt: number;
  unrecorded: number;
}

interface DispatcherEvents {
  /** The endpoint has work that can start after this long. Whoever schedules should wake it then. */
  later: [serial: number, inMs: number];
  idle: [];
}

/** Claims, sends and records for the endpoints that it is told about, until they have nothing more that can start. */
export class Dispatcher extends EventEmitter<DispatcherEvents> {
  /** Endpoints that may have deliveries due, in the order of their turns. */
  readonly #wanted = new Set<number>();
  readonly #holders = new Map<number, Holder>();
  readonly #batches = new Set<Batch>();
  readonly #capacity = new Capacity();
  readonly #recorder: Recorder<Outcome & { batch: Batch }>;
  readonly #renewal: NodeJS.Timeout;
  #claiming = false;
  #stopping = false;

  constructor(private readonly service: Service) {
    super();
    this.#recorder = new Recorder(service, (outcomes) => {
      for (const { batch, delivery, next } of outcomes) {
        this.#release(batch, delivery);
        if (next.status === "pending") this.emit("later", delivery.serial, next.retryInMs);
      }
      this.wake([]);
    });
    this.#renewal = setInterval(() => void this.#renew(), RENEW_EVERY_MS).unref();
  }

  wake(serials: number[]): void {
    for (const serial of serials) this.#wanted.add(serial);
    if (!this.#claiming) void this.#claimAll();
  }

  /** Starts nothing more, and resolves once everything in flight has been recorded. */
  async stop(): Promise<void> {
    this.#stopping = true;
    if (this.#claiming || this.#batches.size > 0) await once(this, "idle");
    clearInterval(this.#renewal);
  }

  async #claimAll(): Promise<void> {
    this.#claiming = true;
    // Not inside the caller's turn, so that wake-ups which arrive together share a claim.
    await setImmediate();
    for (let asks = this.#nextAsks(); asks.length > 0; asks = this.#nextAsks()) {
      try {
        for (const claim of await claimDue(this.service.db, asks)) this.#start(claim);
      } catch (error) {
        this.service.log.error({ err: error }, "Deliveries could not be claimed");
        for (const { serial } of asks) this.emit("later", serial, OUTAGE_WAIT_MS);
        await sleep(OUTAGE_WAIT_MS);
      }
    }
    this.#claiming = false;
    if (this.#batches.size === 0) this.emit("idle");
  }

  /** An endpoint with no room keeps its turn, and is asked about again when something is recorded. */
  #nextAsks(): Ask[] {
    if (this.#stopping || this.#recorder.stalled) return [];
    const askers = Math.min(this.#wanted.size, MOST_ENDPOINTS_IN_A_CLAIM);
    const asks: Ask[] = [];
    for (const serial of this.#wanted) {
      const ask = this.#capacity.offer(this.#holderOf(serial), askers);
      if (!ask) continue;
      this.#wanted.delete(serial);
      if (asks.push(ask) === askers) break;
    }
    return asks;
  }

  #holderOf(serial: number, ownerId = ""): Holder {
    return this.#holders.get(serial) ?? { serial, ownerId, requests: 0, bytes: 0 };
  }

  #start({ target: stored, ownerId, lease, deliveries, more, opensInMs, retryInMs }: Claim): void {
    const { serial } = stored;
    if (retryInMs !== null) this.emit("later", serial, retryInMs);
    if (more && opensInMs === 0 && deliveries.length > 0) this.#wanted.add(serial);
    else if (more) this.emit("later", serial, opensInMs || CONTENDED_WAIT_MS);
    if (deliveries.length === 0) return;

    let target: Target;
    try {
      target = openTarget(this.service, stored);
    } catch (error) {
      // Our fault, so no attempt is spent: the leases run out and the deliveries are claimed again.
      this.service.log.error({ err: error, endpoint: stored.id }, "An endpoint's secrets could not be decrypted");
      return;
    }
    const holder = this.#holderOf(serial, ownerId);
    const batch: Batch = { holder, lease, claimedAt: Date.now(), unrecorded: deliveries.length };
    this.#holders.set(serial, holder);
    this.#batches.add(batch);
    const jitter = drawJitter();
    for (const delivery of deliveries) {
      this.#capacity.use(holder, 1, delivery.data.length);
      if (delivery.unwanted) this.#recorder.add({ batch, delivery, next: { status: "cancelled" } });
      else void this.#attempt(batch, target, delivery, jitter);
    }
  }

  async #attempt(batch: Batch, target: Target, delivery: ClaimedDelivery, jitter: number): Promise<void> {
    try {
      const attempt = await attemptDelivery(target, delivery);
      const next = decideNext(delivery, attempt, this.service.settings.retryDelaysMs, jitter);
      this.#recorder.add({ batch, delivery, attempt, next });
    } catch (error) {
      this.service.log.error({ err: error }, "An attempt could not be made");
      this.#release(batch, delivery);
      this.wake([]);
    }
  }

  #release(batch: Batch, delivery: ClaimedDelivery): void {
    this.#capacity.use(batch.holder, -1, -delivery.data.length);
    if (batch.holder.requests === 0) this.#holders.delete(batch.holder.serial);
    if (--batch.unrecorded === 0) this.#batches.delete(batch);
  }

  async #renew(): Promise<void> {
    const held = [...this.#batches]
      .filter(({ claimedAt }) => Date.now() - claimedAt >= RENEW_EVERY_MS)
      .map(({ holder, lease }) => ({ serial: holder.serial, lease }));
    if (held.length === 0) return;
    await renewLeases(this.service.db, held).catch((error: unknown) => {
      this.service.log.error({ err: error }, "Leases could not be renewed");
    });
  }
}
