import { setTimeout } from "node:timers/promises";
import { localeOf } from "@/lib/accounts/locale";
import { sql } from "@/lib/platform/database";
import { SLICE_ROWS } from "@/lib/platform/jobs";
import { perService, type Service } from "@/lib/platform/service";
import type { Channel } from "./channel";
import { wordLink, wordNotice } from "./wording";

/** Renewed while a message is being sent, so that only a stopped instance's message is taken over. */
const LEASE = sql`interval '20 seconds'`;
const RENEW_EVERY_MS = 5000;
const LONGEST_RETRY_SECONDS = 600;
/** How long an upkeep round waits for sending, which then goes on beside the other chores. */
const PATIENCE_MS = 2000;

/** Gives each new notice a message in each channel, and says whether more are waiting. */
async function queueNotices({ db }: Service, channels: Channel[]): Promise<boolean> {
  const queued = await db.$executeRaw(sql`
    WITH fresh AS (
      UPDATE notices SET queued = true
      WHERE id = ANY (ARRAY(SELECT id FROM notices WHERE NOT queued ORDER BY id LIMIT ${SLICE_ROWS} FOR UPDATE SKIP LOCKED))
      RETURNING id, owner_id, endpoint_id
    ),
    addressed AS (
      INSERT INTO outbox_messages (channel, user_id, notice_id, thread, due_at)
      -- Rounding to the column's milliseconds could put now() in the future.
      SELECT channel, owner_id, id, endpoint_id, date_trunc('milliseconds', now())
      FROM fresh, unnest(${channels.map(({ name }) => name)}::text[]) channel
    )
    SELECT FROM fresh`);
  return queued === SLICE_ROWS;
}

/** A message waits for earlier ones about its endpoint, so that "recovered" never overtakes "failing". */
async function claimMessage({ db }: Service, channel: Channel): Promise<bigint | undefined> {
  const [claimed] = await db.$queryRaw<{ id: bigint }[]>(sql`
    UPDATE outbox_messages SET due_at = now() + ${LEASE}, tries = tries + 1
    WHERE id = (
      SELECT id FROM outbox_messages m
      WHERE channel = ${channel.name} AND due_at <= now() AND NOT EXISTS (
        SELECT FROM outbox_messages e WHERE (e.thread, e.channel) = (m.thread, m.channel) AND e.notice_id < m.notice_id
      )
      ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    RETURNING id`);
  return claimed?.id;
}

async function sendMessage(service: Service, channel: Channel, id: bigint): Promise<void> {
  const { db, settings, vault } = service;
  const stored = await db.outboxMessage.findUnique({
    where: { id },
    include: { user: true, token: true, notice: { include: { endpoint: true } } },
  });
  if (!stored) return;
  const { user, token, notice, sealedLink, createdAt } = stored;
  const locale = localeOf(user);
  const wording = notice
    ? wordNotice(notice, settings.publicUrl, locale)
    : token && sealedLink && token.expiresAt > new Date()
      ? wordLink(token.purpose, vault.open(sealedLink, token.hash), locale)
      : undefined;
  if (!wording) return;
  // A renewal that fails risks a repeat at worst, and the next statement reports the outage.
  const renew = (): Promise<unknown> =>
    db.$executeRaw(sql`UPDATE outbox_messages SET due_at = now() + ${LEASE} WHERE id = ${id}`).catch(() => {});
  const renewing = setInterval(renew, RENEW_EVERY_MS);
  try {
    await channel.send(service, user, { id: `${id}.${createdAt.getTime()}`, ...wording });
  } finally {
    clearInterval(renewing);
  }
}

/** Stops at the first failure, so that an outage costs one try a round however much is waiting. */
async function drain(service: Service, channel: Channel): Promise<void> {
  const { db, log } = service;
  for (let id = await claimMessage(service, channel); id !== undefined; id = await claimMessage(service, channel)) {
    try {
      await sendMessage(service, channel, id);
    } catch (error) {
      await db.$executeRaw(sql`
        UPDATE outbox_messages
        SET due_at = now() + least(2 ^ least(tries - 1, 20), ${LONGEST_RETRY_SECONDS}) * interval '1 s' WHERE id = ${id}`);
      log.warn({ err: error, channel: channel.name }, "A message could not be sent, and will be tried again");
      return;
    }
    await db.outboxMessage.deleteMany({ where: { id } });
  }
}

const busyChannels = perService("busy channels", () => new Set<string>());

/** The chore that sends notices and links. A slow channel holds up neither another channel nor another chore. */
export async function sendOutbox(service: Service, channels: Channel[]): Promise<boolean> {
  const on = channels.filter((channel) => channel.isOn(service));
  const more = await queueNotices(service, on);
  const busy = busyChannels(service);
  const draining = on
    .filter(({ name }) => !busy.has(name))
    .map((channel) => {
      busy.add(channel.name);
      return drain(service, channel)
        .catch((error: unknown) => service.log.error({ err: error }, "The outbox could not be read"))
        .finally(() => busy.delete(channel.name));
    });
  await Promise.race([Promise.all(draining), setTimeout(PATIENCE_MS, undefined, { ref: false })]);
  return more;
}
