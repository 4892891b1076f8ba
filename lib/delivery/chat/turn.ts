// A chat endpoint's claim. It takes in what is new, leases the deliveries of at most one message, and gives every other
// a due time, so that all waiting is in the database for either scheduler and any instance to find.
import type { ClaimedDelivery } from "@/lib/delivery/types";
import { type Queryable, sql } from "@/lib/platform/database";
import { randomNonce } from "@/lib/platform/ids";
import type { Service } from "@/lib/platform/service";
import { cancel } from "@/lib/queue/deliveries";
import { type Chat, openChat, waitForRoom } from "./chat";
import { composeEvents, composeRaids, MOST_LINES, type Writer } from "./compose";
import type { ChatMessage } from "./message";
import { type Due, nextDueInMs, postpone, readDue, recall, releaseLeases, takeLease, takeUnseen } from "./queue";
import {
  forgetQuietGroups,
  newWatch,
  observe,
  type Raid,
  type Rules,
  raidOf,
  tellEvents,
  tellRaid,
  timeToTell,
  type Watch,
} from "./watch";

/** How soon to look again while the message before is still in flight. */
const BUSY_WAIT_MS = 500;

interface Telling {
  message: ChatMessage;
  told: Due[];
  /** The positions of those that stay pending for a raid's summary. */
  carriers: number[];
}

export interface Post extends Omit<Telling, "told"> {
  chat: Chat;
  lease: number;
  deliveries: ClaimedDelivery[];
}

export interface Turn {
  post?: Post;
  /** When the endpoint next needs a turn. */
  nextInMs: number | null;
}

async function takeIn(tx: Queryable, serial: number, watch: Watch, rules: Rules, now: number): Promise<void> {
  forgetQuietGroups(watch, rules, now);
  const unseen = await takeUnseen(tx, serial, watch.seenThrough);
  const started = unseen.flatMap((event) => observe(watch, rules, event, now) ?? []);
  if (started.length > 0) await recall(tx, serial, Math.min(...started.map(({ first }) => first)));
}

/** Raids go first, in a message of their own. */
async function tell(writer: Writer, watch: Watch, ready: Due[], now: number): Promise<Telling> {
  const byRaid = new Map<Raid, Due[]>();
  for (const delivery of ready) {
    const raid = raidOf(watch, delivery);
    if (raid && !byRaid.has(raid) && byRaid.size < MOST_LINES) byRaid.set(raid, []);
    if (raid) byRaid.get(raid)?.push(delivery);
  }
  if (byRaid.size === 0) {
    tellEvents(watch, now);
    return { message: await composeEvents(writer, ready), told: ready, carriers: [] };
  }
  const raids = [...byRaid].map(([raid, told]) => ({
    raid,
    group: told[0]?.group as number,
    news: tellRaid(raid, told, now),
  }));
  return {
    message: await composeRaids(writer, raids),
    told: [...byRaid.values()].flat(),
    carriers: raids.flatMap(({ raid }) => (raid.isSummedUp ? [] : (raid.carrier ?? []))),
  };
}

/** Cancels what will never be told, and sorts the rest into what can be told now and when the others can. */
async function sortDue(
  tx: Queryable,
  serial: number,
  watch: Watch,
  rules: Rules,
  now: number,
): Promise<{ ready: Due[]; later: Map<number, number> }> {
  const [ready, unwanted, unannounced] = [[] as Due[], [] as Due[], [] as Due[]];
  const later = new Map<number, number>();
  for (const delivery of await readDue(tx, serial, watch.seenThrough)) {
    const at = timeToTell(watch, rules, delivery, now);
    if (delivery.unwanted) unwanted.push(delivery);
    else if (at === "never") unannounced.push(delivery);
    else if (at <= now) ready.push(delivery);
    else later.set(delivery.position, at);
  }
  if (unwanted.length > 0) await cancel(tx, unwanted);
  if (unannounced.length > 0) await cancel(tx, unannounced, { unannounced: true });
  return { ready, later };
}

export function takeTurn(service: Service, serial: number): Promise<Turn> {
  return service.db.$transaction(async (tx) => {
    const [gate] = await tx.$queryRaw<{ watch: string | null; opensAt: Date; now: number }[]>(sql`
      SELECT watch, opens_at AS "opensAt", floor(date_part('epoch', now()) * 1000) AS now
      FROM endpoint_gates WHERE endpoint_serial = ${serial} FOR UPDATE`);
    const endpoint = await tx.endpoint.findFirst({ where: { serial, status: "enabled" }, include: { owner: true } });
    if (!gate || !endpoint?.owner) return { nextInMs: null };
    const { now } = gate;
    const chat = openChat(service, endpoint, endpoint.owner);
    const watch: Watch = gate.watch ? JSON.parse(gate.watch) : newWatch();
    const rules = {
      raidsOnly: endpoint.raidsOnly,
      threshold: endpoint.raidThreshold,
      windowMs: endpoint.raidWindowSeconds * 1000,
    };

    const isBusy = await releaseLeases(tx, serial);
    await takeIn(tx, serial, watch, rules, now);
    const { ready, later } = await sortDue(tx, serial, watch, rules, now);

    let opensAt = Math.max(gate.opensAt.getTime(), now + (isBusy ? BUSY_WAIT_MS : 0));
    if (ready.length > 0 && opensAt <= now) opensAt = now + (await waitForRoom(tx, chat));
    let post: Post | undefined;
    if (ready.length > 0 && opensAt <= now) {
      const { told, ...telling } = await tell({ ...chat.writer, db: tx }, watch, ready, now);
      const lease = randomNonce();
      await takeLease(
        tx,
        serial,
        told.map(({ position }) => position),
        lease,
      );
      const deliveries = told.map((delivery) => ({
        ...delivery,
        lease,
        createdAt: new Date(delivery.happenedAt),
        data: "",
      }));
      post = { ...telling, chat, lease, deliveries };
      opensAt =
        now + Math.max(chat.destination.gapMs, Math.ceil(1000 / (endpoint.rateLimit ?? Number.POSITIVE_INFINITY)));
    }
    for (const { position } of ready) later.set(position, opensAt);
    for (const { position } of post?.deliveries ?? []) later.delete(position);
    await postpone(tx, serial, later);
    await tx.endpointGate.update({
      where: { endpointSerial: serial },
      data: { watch: JSON.stringify(watch), opensAt: post && new Date(opensAt) },
    });
    return { post, nextInMs: await nextDueInMs(tx, serial) };
  });
}
