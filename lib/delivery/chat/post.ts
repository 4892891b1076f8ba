import { decideNext } from "@/lib/delivery/retry-policy";
import { describeResult } from "@/lib/delivery/send";
import type { AttemptResult, ClaimedDelivery, NextStep, Outcome } from "@/lib/delivery/types";
import { sql } from "@/lib/platform/database";
import type { Endpoint } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";
import { type Chat, openChat } from "./chat";
import { composeEvents } from "./compose";
import { type ChatMessage, plainText } from "./message";
import type { Post } from "./turn";

const LONGEST_WAIT_SECONDS = 3600;

/** What the log keeps of a chat's request, in place of signed headers. */
export interface ChatRecord {
  message: string;
  shared_by: number;
}

export function toChatRecord(requestRecord: string | null): ChatRecord | null {
  return requestRecord?.startsWith("{") ? JSON.parse(requestRecord) : null;
}

async function attemptMessage(
  service: Service,
  chat: Chat,
  message: ChatMessage,
  sharedBy: number,
): Promise<AttemptResult> {
  const [startedAt, start] = [new Date(), performance.now()];
  const { result, failure, waitSeconds } = await chat.destination.send(service, chat.address, message);
  // An error page may quote the path, whose last part is the credential.
  const hiddenValues = URL.parse(chat.address.url)?.pathname.match(/[^/]{6,}(?=\/?$)/) ?? [];
  const durationMs = Math.round(performance.now() - start);
  const attempt = describeResult(result, { shownUrl: chat.shownUrl, hiddenValues }, startedAt, durationMs);
  return {
    ...attempt,
    error: failure ?? attempt.error,
    retryAfter: waitSeconds ? String(Math.ceil(waitSeconds)) : attempt.retryAfter,
    requestRecord: JSON.stringify({ message: plainText(message), shared_by: sharedBy } satisfies ChatRecord),
  };
}

/** Sends one message, and gives its outcome for each of the deliveries that share it. */
export async function sendPost(service: Service, post: Post, jitter: number): Promise<Outcome[]> {
  const { chat, message, deliveries, carriers } = post;
  const attempt = await attemptMessage(service, chat, message, deliveries.length);
  const waitMs =
    attempt.statusCode === 429 ? Math.min(Number(attempt.retryAfter) || 0, LONGEST_WAIT_SECONDS) * 1000 : 0;
  if (waitMs > 0) {
    await service.db.$executeRaw(sql`
      UPDATE endpoint_gates SET opens_at = greatest(opens_at, now() + ${waitMs}::float8 * interval '1 ms')
      WHERE endpoint_serial = ${deliveries[0]?.serial}`);
  }
  const nextOf = (delivery: ClaimedDelivery): NextStep => {
    if (attempt.error === null && carriers.includes(delivery.position)) return { status: "pending", retryInMs: 0 };
    // An alert is worth little a minute late, so its first retry comes as soon as the service allows.
    if (waitMs > 0 && delivery.roundAttempts === 0) return { status: "pending", retryInMs: waitMs };
    return decideNext(delivery, attempt, service.settings.retryDelaysMs, jitter);
  };
  // The one that has failed longest speaks for the endpoint's health.
  return deliveries
    .toSorted((a, b) => b.roundAttempts - a.roundAttempts)
    .map((delivery, index) => ({ delivery, attempt, next: nextOf(delivery), isEcho: index > 0 }));
}

/** A ping or a sample, which has a message to itself. */
export async function attemptChatTest(
  service: Service,
  endpoint: Endpoint,
  delivery: ClaimedDelivery,
): Promise<AttemptResult> {
  const { db } = service;
  const owner = await db.user.findUnique({ where: { id: endpoint.ownerId ?? "" } });
  const chat = openChat(service, endpoint, owner);
  return attemptMessage(service, chat, await composeEvents({ ...chat.writer, db }, [{ ...delivery, group: null }]), 1);
}
