import { z } from "zod";
import { type Caller, findOwnEndpoint } from "@/lib/accounts/access";
import { chargeQuota } from "@/lib/accounts/quota";
import { isChat } from "@/lib/endpoints/kinds";
import { queryOne, sql } from "@/lib/platform/database";
import { oneOf } from "@/lib/platform/fields";
import { deliveryId, randomNonce } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { CATALOGUE, PING_DATA } from "@/lib/protocol/catalogue";
import { DELIVERY_TYPES, type DeliveryType } from "@/lib/protocol/events";
import { LEASED } from "@/lib/queue/stage";
import { adviceFields, adviceFor } from "./advice";
import { attemptChatTest } from "./chat/post";
import { LEASE_END } from "./leases";
import { recordOutcomes } from "./record";
import { decideNext } from "./retry-policy";
import { attemptDelivery } from "./send";
import { openTarget } from "./target";
import type { ClaimedDelivery } from "./types";

export const testOptions = z.strictObject({
  type: oneOf(DELIVERY_TYPES).nullish().describe("Sends this type's sample in place of a ping."),
});

export const testResult = z.object({
  delivery_id: z.string(),
  ok: z.boolean(),
  status_code: z.int().nullable(),
  ...adviceFields,
  duration_ms: z.int(),
  response_body: z.string().nullable(),
});
export type TestResult = z.infer<typeof testResult>;

/** Every account shares the bot and this machine's address, so one that floods a chat service would silence the rest. */
const CHAT_TESTS = { uses: 20, windowSeconds: 60 };
const CHAT_TESTS_RULE = text(
  `An account can send its chats ${CHAT_TESTS.uses} test messages a minute.`,
  `Satu akaun boleh menghantar ${CHAT_TESTS.uses} mesej ujian seminit ke sembangnya.`,
);

/** It is stored already leased, for long enough to need no renewal, so no claim takes it. */
async function storeTest({ db, settings }: Service, serial: number, type: DeliveryType): Promise<ClaimedDelivery> {
  const data = JSON.stringify(type === "ping" ? PING_DATA : { ...CATALOGUE[type].sample, test: true });
  const [nonce, lease, createdAt] = [randomNonce(), randomNonce(), new Date()];
  const { position } = await queryOne<{ position: number }>(
    db,
    sql`
    WITH counter AS (
      UPDATE installation SET journal_position = journal_position + 1
      RETURNING journal_position AS position, clock_timestamp() AS stored_at
    ),
    stored AS (
      INSERT INTO events (position, nonce, created_at, stored_at, type, data)
      SELECT position, ${nonce}, ${createdAt}, stored_at, ${type}, ${data} FROM counter
    )
    INSERT INTO waiting_deliveries (endpoint_serial, position, type, size, queued_at, stage, lease, due_at)
    SELECT ${serial}, position, ${type}, ${data.length}, stored_at, ${LEASED}, ${lease},
      ${LEASE_END} + ${settings.timeoutMs} * interval '1 ms'
    FROM counter
    RETURNING position::float8`,
  );
  const untried = { attemptCount: 0, roundAttempts: 0, failingSince: null, unwanted: false };
  return {
    serial,
    position,
    nonce,
    lease,
    type,
    createdAt,
    storedAt: createdAt.getTime(),
    groupId: null,
    data,
    ...untried,
  };
}

/** Someone is waiting for the answer, so it goes at once, whatever the endpoint's status, backlog or rate limit. */
export async function sendTest(service: Service, caller: Caller, id: string, input: unknown): Promise<TestResult> {
  const endpoint = await findOwnEndpoint(service.db, caller, id);
  const type = parseInput(testOptions, input).type ?? "ping";
  const target = isChat(endpoint.kind) ? undefined : openTarget(service, endpoint);
  if (!target) await chargeQuota(service.db, { key: `chat-test:${caller.userId}`, ...CHAT_TESTS }, CHAT_TESTS_RULE);
  const delivery = await storeTest(service, endpoint.serial, type);
  const attempt = await (target ? attemptDelivery(target, delivery) : attemptChatTest(service, endpoint, delivery));
  const next = decideNext(delivery, attempt, service.settings.retryDelaysMs, 1);
  await recordOutcomes(service, [{ delivery, attempt, next }]);
  return {
    delivery_id: deliveryId(delivery),
    ok: attempt.error === null,
    status_code: attempt.statusCode,
    ...adviceFor(attempt.error, caller.locale),
    duration_ms: attempt.durationMs,
    response_body: attempt.responseBody ?? null,
  };
}
