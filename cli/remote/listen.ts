import { createHmac } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { request } from "undici";
import { requestHeaders, sign } from "@/lib/delivery/request-headers";
import { deliveryId, type EventKey, parseEventId } from "@/lib/platform/ids";
import { rawMembers } from "@/lib/platform/raw-json";
import { StartError } from "@/lib/platform/settings";
import { serializeEnvelope } from "@/lib/protocol/envelope";
import type { EventType } from "@/lib/protocol/events";
import { SECRET_PREFIX, secretMistake } from "@/lib/protocol/signature";
import { CallError, callApi, type Installation, reasonOf } from "./installation";

export interface ListenOptions extends Installation {
  forward: URL;
  secret?: string;
  events?: EventType[];
  from: string;
  json?: boolean;
}

interface JournalEvent {
  id: string;
  type: EventType;
  created_at: string;
  group_id: number;
  /** As it was published. */
  dataSource: string;
}

interface JournalPage {
  events: JournalEvent[];
  cursor: string;
}

const PAGE_SIZE = 200;
const WAIT_SECONDS = 25;
/** One call a second is 86,400 a day, within an admin's quota however busy the groups are. */
const PACE_MS = 1000;
const RECEIVER_TIMEOUT_MS = 15_000;

async function readPage(installation: Installation, query: Record<string, string>): Promise<JournalPage> {
  const reply = await callApi(installation, `/journal?${new URLSearchParams({ limit: `${PAGE_SIZE}`, ...query })}`);
  const { data, next_cursor: cursor } = JSON.parse(reply) as { data: JournalEvent[]; next_cursor: string };
  const [page] = rawMembers(reply);
  const sources = [...rawMembers(page?.get("data")?.source ?? "")];
  const events = data.map((event, index) => ({ ...event, dataSource: sources[index]?.get("data")?.source ?? "" }));
  return { events, cursor };
}

/** The cursor moves only when a page has arrived whole, so an outage leaves no gap. */
async function readNextPage(installation: Installation, cursor: string): Promise<JournalPage> {
  for (let failures = 0; ; failures++) {
    try {
      const page = await readPage(installation, { cursor, wait: failures > 0 ? "0" : `${WAIT_SECONDS}` });
      if (failures > 0) console.error("Connected again.");
      return page;
    } catch (error) {
      if (!(error instanceof CallError && error.mayPass)) throw error;
      if (failures === 0) console.error(`${error.message} Waiting to go on from the same place.`);
      await setTimeout(Math.max(error.retryAfterSeconds, Math.min(failures + 1, 5)) * 1000);
    }
  }
}

interface Answer {
  delivery_id: string;
  /** Null when the receiver took too long. */
  status_code: number | null;
  duration_ms: number;
  response_body: string;
}

/** A receiver under development restarts often, so one that is away is waited for. Any answer is final. */
async function forward(event: JournalEvent, url: URL, secret: string): Promise<Answer> {
  // No endpoint has the serial 0, so these ids never match a real delivery's.
  const subject = { ...(parseEventId(event.id) as EventKey), serial: 0, type: event.type, groupId: event.group_id };
  const id = deliveryId(subject);
  const createdAt = new Date(event.created_at);
  const body = Buffer.from(serializeEnvelope({ ...subject, id, createdAt, data: event.dataSource }));
  for (let attempt = 1; ; attempt++) {
    const headers = requestHeaders(subject, id, attempt, sign({ current: secret, next: null }, id, body, new Date()));
    const [start, signal] = [performance.now(), AbortSignal.timeout(RECEIVER_TIMEOUT_MS)];
    const answer = (status: number | null, reply: string): Answer => ({
      delivery_id: id,
      status_code: status,
      duration_ms: Math.round(performance.now() - start),
      response_body: reply.slice(0, 300),
    });
    try {
      const reply = await request(url, { method: "POST", headers, body, signal });
      return answer(reply.statusCode, await reply.body.text().catch(() => ""));
    } catch (error) {
      if (signal.aborted) return answer(null, "");
      if (attempt === 1) console.error(`No answer from ${url}: ${reasonOf(error)}. Waiting for it.`);
      await setTimeout(PACE_MS);
    }
  }
}

function describe({ id, type, group_id }: JournalEvent, answer: Answer, json = false): string {
  const { status_code: status, duration_ms, response_body } = answer;
  const ok = status !== null && status >= 200 && status < 300;
  if (json) return JSON.stringify({ event_id: id, type, group_id, ok, ...answer });
  const line = `${new Date().toTimeString().slice(0, 8)}  ${type.padEnd(18)}  ${group_id}  ${id}  ${status ?? "timed out"}  ${duration_ms} ms`;
  // A reply's control characters could drive the terminal.
  return ok ? line : `${line}  ${response_body.replace(/[\s\p{Cc}]+/gu, " ")}`.trimEnd();
}

/** The same on every run with this key, so a receiver is set up once. It reveals nothing of the key. */
function secretFromKey(key: string): string {
  return SECRET_PREFIX + createHmac("sha256", key).update("telm-webhooks listen").digest("base64");
}

function firstQuery(from: string): Record<string, string> {
  if (from === "start") return {};
  return from === "now" ? { from } : { cursor: from };
}

export async function listen(options: ListenOptions): Promise<never> {
  const secret = options.secret || secretFromKey(options.key);
  const mistake = secretMistake(secret);
  if (mistake) throw new StartError(mistake);

  // A failure here is more likely a wrong address or key than an outage, so it is not waited out.
  let page = await readPage(options, firstQuery(options.from));
  let resumeFrom = options.from === "now" ? page.cursor : options.from;
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(0));
  process.on("exit", () => console.error(`\nTo go on from here, add --from ${resumeFrom}`));
  console.error(
    options.secret
      ? `Signing with the secret in --secret or TELM_WEBHOOK_SECRET, which ends in ${secret.slice(-5)}`
      : `Signing with ${secret} (the same on every run with this API key)`,
  );
  console.error(`Forwarding events from ${options.url.origin} to ${options.forward}. Ctrl+C stops.`);

  for (let askedAt = 0; ; ) {
    for (const event of page.events.filter(({ type }) => options.events?.includes(type) ?? true)) {
      console.log(describe(event, await forward(event, options.forward, secret), options.json));
    }
    resumeFrom = page.cursor;
    if (page.events.length < PAGE_SIZE) await setTimeout(Math.max(0, askedAt + PACE_MS - performance.now()));
    askedAt = performance.now();
    page = await readNextPage(options, page.cursor);
  }
}
