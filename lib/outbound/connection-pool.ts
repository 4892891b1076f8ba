import { type buildConnector, Client } from "undici";

/** One socket at a time. undici's own pool doesn't say which address a request went to, or whether its socket was reused. */
export class Connection {
  readonly client: Client;
  address: string | null = null;
  /** Whether the open socket has carried a request before. */
  reused = false;

  constructor(origin: string, connector: buildConnector.connector, onClosed: () => void) {
    this.client = new Client(origin, {
      // One timer covers the whole attempt instead.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveMaxTimeout: 60_000,
      connect: (target, callback) =>
        connector(target, (...result) => {
          this.address = result[1]?.remoteAddress ?? null;
          this.reused = false;
          callback(...result);
        }),
    }).on("disconnect", onClosed);
  }
}

export class ConnectionPool {
  /** The most recently used is last, so that spare connections go unused and time out. */
  readonly #idle = new Map<string, Connection[]>();

  constructor(private readonly connector: buildConnector.connector) {}

  open(origin: string): Connection {
    const connection = new Connection(origin, this.connector, () => this.#forget(origin, connection));
    return connection;
  }

  take(origin: string): Connection {
    return this.#idle.get(origin)?.pop() ?? this.open(origin);
  }

  giveBack(origin: string, connection: Connection): void {
    connection.reused = true;
    const idle = this.#idle.get(origin);
    if (idle) idle.push(connection);
    else this.#idle.set(origin, [connection]);
  }

  #forget(origin: string, connection: Connection): void {
    const idle = this.#idle.get(origin) ?? [];
    const index = idle.indexOf(connection);
    if (index !== -1) idle.splice(index, 1);
    if (idle.length === 0) this.#idle.delete(origin);
  }
}
