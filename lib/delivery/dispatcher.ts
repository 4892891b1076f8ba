import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { isChat } from "@/lib/endpoints/kinds";
import type { Service } from "@/lib/platform/service";
import { Capacity, type Holder } from "./capacity";
import { sendPost } from "./chat/post";
import { type Post, takeTurn } from "./chat/turn";
import { type Ask, type Claim, claimDue } from "./claim";
import { RENEW_EVERY_MS, renewLeases } from "./leases";
import { Recorder } from "./recorder";
import { decideNext } from "./retry-policy";
import { attemptDelivery } from "./send";
import { openTarget, type Target } from "./target";
import type { ClaimedDelivery, Outcome } from "./types";

const MOST_ENDPOINTS_IN_A_CLAIM = 256;
/** How soon to ask again when another instance holds all of an endpoint's slots. */
const CONTENDED_WAIT_MS = 50;
const OUTAGE_WAIT_MS = 500;
/** Between one chat's turns, so that a flood of events doesn't cost a transaction each. */
const CHAT_REST_MS = 200;

export interface ClaimReport {
  /** How many deliveries are now in flight because of it. */
  taken: number;
  /** When due deliveries that were left behind can start. */
  moreInMs: number | null;
  /** When the next retry falls due. */
  retryInMs: number | null;
}

/** A scheduler's side of a wake-up. The dispatcher claims once for each, and the watcher decides whether to go on. */
export interface Watcher {
  jitter(): number;
  claimed(serial: number, report: ClaimReport): void;
  /** Called once for each delivery taken. There is no outcome if a fault of ours prevented the attempt. */
  settled(serial: number, outcome: Outcome | undefined): void;
}

/** The deliveries that one claim took for one endpoint. */
interface Batch {
  watcher: Watcher;
  holder: Holder;
  lease: number;
  claimedAt: number;
  unsettled: number;
  /** They are one request: a chat message. */
  isShared: boolean;
}

const NOTHING: ClaimReport = { taken: 0, moreInMs: null, retryInMs: null };

/** Claims, sends and records for the endpoints that it is woken for, sharing statements and capacity among them. */
export class Dispatcher {
  /** Endpoints that may have deliveries due, in the order of their turns. */
  readonly #wanted = new Map<number, Watcher>();
  readonly #holders = new Map<number, Holder>();
  readonly #batches = new Set<Batch>();
  /** Chats that are taking a turn, or resting after one. */
  readonly #turning = new Set<number>();
  readonly #capacity = new Capacity();
  readonly #recorder: Recorder<Outcome & { batch: Batch }>;
  readonly #renewal: NodeJS.Timeout;
  #claiming = false;
  #stopping = false;

  constructor(private readonly service: Service) {
    this.#recorder = new Recorder(service, (outcomes) => {
      for (const outcome of outcomes) this.#settle(outcome.batch, outcome.delivery, outcome);
    });
    this.#renewal = setInterval(() => void this.#renew(), RENEW_EVERY_MS).unref();
  }

  /** Says whether this is a new wake-up, which the watcher will get a report on, or joined one that is still waiting. */
  wake(serial: number, watcher: Watcher): boolean {
    if (this.#wanted.has(serial)) return false;
    this.#wanted.set(serial, watcher);
    if (!this.#claiming) void this.#claimAll();
    return true;
  }

  /** Takes back a wake-up that is still waiting for its turn, and says whether there was one. */
  withdraw(serial: number): boolean {
    return this.#wanted.delete(serial);
  }

  /** Starts nothing more, and resolves once everything in flight has been recorded. */
  async stop(): Promise<void> {
    this.#stopping = true;
    while (this.#claiming || this.#turning.size > 0 || this.#batches.size > 0) await sleep(10);
    clearInterval(this.#renewal);
  }

  async #claimAll(): Promise<void> {
    this.#claiming = true;
    // Not inside the caller's turn, so that wake-ups which arrive together share a claim.
    await setImmediate();
    for (let asks = this.#nextAsks(); asks.size > 0; asks = this.#nextAsks()) {
      const claims = await claimDue(this.service, [...asks.keys()]).catch(async (error: unknown) => {
        this.service.log.error({ err: error }, "Deliveries could not be claimed");
        await sleep(OUTAGE_WAIT_MS);
        return undefined;
      });
      const bySerial = new Map(claims?.map((claim) => [claim.target.serial, claim]));
      for (const [{ serial }, watcher] of asks) {
        const claim = bySerial.get(serial);
        const unanswered = claims ? NOTHING : { ...NOTHING, moreInMs: OUTAGE_WAIT_MS };
        if (claim && isChat(claim.target.kind)) void this.#startChat(claim, watcher);
        else watcher.claimed(serial, claim ? this.#start(claim, watcher) : unanswered);
      }
    }
    this.#claiming = false;
  }

  /** An endpoint with no room keeps its turn, and is looked at again when something is recorded. */
  #nextAsks(): Map<Ask, Watcher> {
    const asks = new Map<Ask, Watcher>();
    if (this.#stopping || this.#recorder.stalled) return asks;
    const askers = Math.min(this.#wanted.size, MOST_ENDPOINTS_IN_A_CLAIM);
    for (const [serial, watcher] of this.#wanted) {
      const ask = this.#capacity.offer(this.#holderOf(serial), askers);
      if (!ask) continue;
      this.#wanted.delete(serial);
      if (asks.set(ask, watcher).size === askers) break;
    }
    return asks;
  }

  #holderOf(serial: number, ownerId = ""): Holder {
    return this.#holders.get(serial) ?? { serial, ownerId, requests: 0, bytes: 0 };
  }

  #start(claim: Claim, watcher: Watcher): ClaimReport {
    const { deliveries, more, opensInMs, retryInMs } = claim;
    const taken = deliveries.length;
    try {
      if (taken > 0) this.#send(claim, openTarget(this.service, claim.target), watcher);
    } catch (error) {
      // Our fault, so no attempt is spent: the leases run out and the deliveries are claimed again.
      this.service.log.error({ err: error, endpoint: claim.target.id }, "An endpoint's secrets could not be decrypted");
      return NOTHING;
    }
    return { taken, moreInMs: more ? opensInMs || (taken > 0 ? 0 : CONTENDED_WAIT_MS) : null, retryInMs };
  }

  /** A chat's waits are all reported as `moreInMs`, since no outcome stands for a delivery that is held for a digest. */
  async #startChat(claim: Claim, watcher: Watcher): Promise<void> {
    const { serial } = claim.target;
    if (!claim.more || this.#turning.has(serial)) {
      return watcher.claimed(serial, { ...NOTHING, moreInMs: claim.more ? CHAT_REST_MS : claim.retryInMs });
    }
    this.#turning.add(serial);
    const { post, nextInMs } = await takeTurn(this.service, serial).catch((error: unknown) => {
      this.service.log.error({ err: error, endpoint: claim.target.id }, "A chat's deliveries could not be claimed");
      return { post: undefined, nextInMs: OUTAGE_WAIT_MS };
    });
    watcher.claimed(serial, { taken: post?.deliveries.length ?? 0, moreInMs: nextInMs, retryInMs: null });
    if (post) void this.#post(this.#open({ ...claim, ...post }, watcher, true), post);
    setTimeout(() => this.#turning.delete(serial), CHAT_REST_MS);
  }

  async #post(batch: Batch, post: Post): Promise<void> {
    this.#capacity.use(batch.holder, 1, 0);
    try {
      for (const outcome of await sendPost(this.service, post, batch.watcher.jitter()))
        this.#recorder.add({ ...outcome, batch });
    } catch (error) {
      this.service.log.error({ err: error }, "A chat message could not be sent");
      for (const delivery of post.deliveries) this.#settle(batch, delivery, undefined);
    }
  }

  #open({ target: { serial }, ownerId, lease, deliveries }: Claim, watcher: Watcher, isShared: boolean): Batch {
    const holder = this.#holderOf(serial, ownerId);
    const batch: Batch = { watcher, holder, lease, claimedAt: Date.now(), unsettled: deliveries.length, isShared };
    this.#holders.set(serial, holder);
    this.#batches.add(batch);
    return batch;
  }

  #send(claim: Claim, target: Target, watcher: Watcher): void {
    const batch = this.#open(claim, watcher, false);
    const jitter = watcher.jitter();
    for (const delivery of claim.deliveries) {
      this.#capacity.use(batch.holder, 1, delivery.data.length);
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
      this.#settle(batch, delivery, undefined);
    }
  }

  #settle(batch: Batch, delivery: ClaimedDelivery, outcome: Outcome | undefined): void {
    if (!batch.isShared || batch.unsettled === 1) this.#capacity.use(batch.holder, -1, -delivery.data.length);
    if (batch.holder.requests === 0) this.#holders.delete(delivery.serial);
    if (--batch.unsettled === 0) this.#batches.delete(batch);
    batch.watcher.settled(delivery.serial, outcome);
    if (!this.#claiming && this.#wanted.size > 0) void this.#claimAll();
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
