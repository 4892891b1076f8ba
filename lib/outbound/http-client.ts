import type { IncomingHttpHeaders } from "node:http";
import type { buildConnector, Dispatcher } from "undici";
import { perService } from "@/lib/platform/service";
import { type Connection, ConnectionPool } from "./connection-pool";
import { createGuardedConnector } from "./connector";
import { type FailureCode, failureOfError } from "./failures";

/** Reading goes past what the log keeps, because a reply that is read to its end leaves the connection reusable. */
const MOST_READ_BYTES = 60 * 1024;

/** What a closed keep-alive socket looks like to the request that was written to it. */
const STALE_SOCKET_CODES = new Set(["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"]);
/** undici gives these the code of a closed socket, though the receiver did answer. */
const UNEXPECTED_STATUS = /^bad (response|upgrade)$/;

export interface HttpRequest {
  origin: string;
  path: string;
  /** Names and values in turn. */
  headers: string[];
  body: Buffer;
}

export type HttpResult = { address: string | null } & (
  | { statusCode: number; headers: IncomingHttpHeaders; body: Buffer }
  | { statusCode: null; failure: FailureCode; detail: string }
);

/** One POST under one deadline. Once a status has arrived it stands, whatever becomes of the body. */
class Exchange implements Dispatcher.DispatchHandler {
  #connection: Connection;
  #statusCode: number | null = null;
  #headers: IncomingHttpHeaders = {};
  readonly #chunks: Buffer[] = [];
  #bytesRead = 0;
  #over = false;
  readonly #deadline: NodeJS.Timeout;

  constructor(
    private readonly pool: ConnectionPool,
    private readonly request: HttpRequest,
    timeoutMs: number,
    private readonly resolve: (result: HttpResult) => void,
  ) {
    this.#deadline = setTimeout(() => this.#abandon("timeout", `No answer within ${timeoutMs} ms`), timeoutMs);
    this.#connection = pool.take(request.origin);
    this.#send();
  }

  #send(): void {
    const { path, headers, body } = this.request;
    this.#connection.client.dispatch({ method: "POST", path, headers, body }, this);
  }

  // undici picks its handler interface by whether this method exists.
  onRequestStart(): void {}

  onResponseStart(_controller: unknown, statusCode: number, headers: IncomingHttpHeaders): void {
    if (statusCode < 200) return;
    this.#statusCode = statusCode;
    this.#headers = headers;
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytesRead += chunk.length;
    // Not from inside undici's parser, which is still using the socket.
    if (this.#bytesRead >= MOST_READ_BYTES)
      queueMicrotask(() => this.#abandon("bad_response", "The reply is too long"));
  }

  onResponseEnd(): void {
    if (this.#over) return;
    this.#finish("bad_response", "The reply had no final status");
    this.pool.giveBack(this.request.origin, this.#connection);
  }

  onResponseError(_controller: unknown, error: NodeJS.ErrnoException): void {
    if (this.#over) return;
    if (UNEXPECTED_STATUS.test(error.message)) {
      this.#abandon("bad_response", "The reply began with a 100 or 101 status that was not asked for");
      return;
    }
    if (this.#statusCode === null && this.#connection.reused && STALE_SOCKET_CODES.has(error.code ?? "")) {
      // The receiver closed an idle connection just as it was reused, which is no fault of the receiver's.
      void this.#connection.client.destroy();
      this.#connection = this.pool.open(this.request.origin);
      this.#send();
      return;
    }
    // Trying several addresses ends in one error for each. That this machine has no IPv6 route says the least.
    const causes: NodeJS.ErrnoException[] = error instanceof AggregateError ? error.errors : [error];
    const cause = causes.findLast((each) => failureOfError(each) !== "network_error") ?? causes[0] ?? error;
    this.#connection.address ??= (cause as { address?: string }).address ?? null;
    this.#abandon(failureOfError(cause), cause.message);
  }

  #abandon(failure: FailureCode, detail: string): void {
    if (this.#over) return;
    this.#finish(failure, detail);
    void this.#connection.client.destroy();
  }

  #finish(failure: FailureCode, detail: string): void {
    this.#over = true;
    clearTimeout(this.#deadline);
    const { address } = this.#connection;
    this.resolve(
      this.#statusCode === null
        ? { address, statusCode: null, failure, detail }
        : { address, statusCode: this.#statusCode, headers: this.#headers, body: Buffer.concat(this.#chunks) },
    );
  }
}

/** Never rejects, and never follows a redirect. */
export type Post = (request: HttpRequest) => Promise<HttpResult>;

export function createHttpClient(connector: buildConnector.connector, timeoutMs: number): Post {
  const pool = new ConnectionPool(connector);
  return (request) => new Promise((resolve) => new Exchange(pool, request, timeoutMs, resolve));
}

export const httpClient = perService("http client", ({ settings }) =>
  createHttpClient(createGuardedConnector(settings), settings.timeoutMs),
);
