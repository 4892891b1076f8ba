// Deadlines for a PostgreSQL server. The embedded database has no link that could die, and no other session to block.
import type { Socket } from "node:net";
import type pg from "pg";

/** The server gives up on a statement, or on a transaction whose client has vanished with its locks, after this. */
const LONGEST_STATEMENT_MS = 20_000;
/** So a longer silence means a dead link. TCP would take a quarter of an hour to say so. */
const LONGEST_SILENCE_MS = LONGEST_STATEMENT_MS + 2000;

const DEADLINES = `SET statement_timeout = ${LONGEST_STATEMENT_MS}; SET idle_in_transaction_session_timeout = ${LONGEST_STATEMENT_MS}`;

function socketOf(client: pg.ClientBase): Socket {
  return (client as pg.Client).connection.stream as Socket;
}

/**
 * Drops a connection that goes silent while in use. pg's own `query_timeout` keeps such a connection, and could hand
 * it to the next caller inside an open transaction. Call the result on each new connection.
 */
export function createWatchdog(pool: pg.Pool): (client: pg.ClientBase) => Promise<unknown> {
  const idle = new Set<pg.ClientBase>();
  pool
    .on("acquire", (client) => {
      idle.delete(client);
      socketOf(client).setTimeout(LONGEST_SILENCE_MS);
    })
    .on("release", (_error, client) => {
      idle.add(client);
      socketOf(client).setTimeout(0);
    })
    .on("remove", (client) => idle.delete(client));

  return (client) => {
    socketOf(client).setTimeout(LONGEST_SILENCE_MS, () => {
      // The idle ones share its route, and finding out about each in turn would take as long again.
      for (const lost of [client, ...idle]) {
        socketOf(lost).destroy(Object.assign(new Error("The database has gone silent."), { code: "ESILENT" }));
      }
    });
    return client.query(DEADLINES);
  };
}

/** For a transaction that may rightly take long, such as a migration. It lasts until the client is released. */
export async function liftDeadlines(client: pg.ClientBase): Promise<void> {
  await client.query("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0");
  socketOf(client).setTimeout?.(0);
}
