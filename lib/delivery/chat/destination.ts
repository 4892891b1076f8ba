import type { FailureCode } from "@/lib/outbound/failures";
import { type HttpResult, httpClient } from "@/lib/outbound/http-client";
import type { Endpoint } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";
import type { Allowance } from "@/lib/platform/throttle";
import type { ChatMessage } from "./message";

/** Where one endpoint's messages go. `url` is the real one, and is empty for a destination that has none. */
export type ChatAddress = Pick<Endpoint, "id" | "ownerId" | "chatId" | "chatChosenBy"> & { url: string };

export interface ChatAnswer {
  result: HttpResult;
  /** When the destination knows better than the status does what went wrong. */
  failure?: FailureCode;
  /** A rate limit's wait, when it is not in the Retry-After header. */
  waitSeconds?: number;
}

/** A chat service. To add one, write its file and list it in ./destinations.ts. */
export interface Destination {
  /** The least time between two messages to one chat. */
  gapMs: number;
  /** A limit on all its chats together. */
  allowance?: Allowance;
  /** A refusal is an answer, never an exception. */
  send(service: Service, address: ChatAddress, message: ChatMessage): Promise<ChatAnswer>;
}

/** Posts through the address guard. These statuses are how the chat services say that a URL has been withdrawn. */
export async function postJson(service: Service, url: URL, content: object): Promise<ChatAnswer> {
  const result = await httpClient(service)({
    origin: url.origin,
    path: url.pathname + url.search,
    headers: ["Content-Type", "application/json", "User-Agent", "Telm-Webhooks/1"],
    body: Buffer.from(JSON.stringify(content)),
  });
  return { result, failure: [401, 403, 404, 410].includes(result.statusCode ?? 0) ? "chat_gone" : undefined };
}
