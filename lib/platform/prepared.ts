import type pg from "pg";
import type { Sql } from "./database";

/** One use of a pool's only connection, shared by the statements that arrive while it lasts. */
interface Turn {
  client: Promise<pg.PoolClient>;
  /** The pool's queue, counting this turn until it is served. */
  queued: number;
  statements: number;
  failure?: Error;
}

const turns = new WeakMap<pg.Pool, Turn>();

/** A lost connection also rejects the statements that matter. */
function ignore(): void {}

function openTurn(pool: pg.Pool): Turn {
  const turn: Turn = {
    client: pool.connect().then((client) => {
      turn.queued = 0;
      // Left to choose, Postgres compares its kept plan's cost with that of plans made for smaller tables, and plans anew.
      client.query("SET plan_cache_mode = force_generic_plan", ignore);
      return client.on("error", ignore);
    }),
    queued: pool.waitingCount,
    statements: 0,
  };
  turns.set(pool, turn);
  return turn;
}

/**
 * The embedded database would stand idle between one statement's answer and the next one's arrival, so they are sent
 * without waiting. Each still commits by itself.
 */
async function pipeline(pool: pg.Pool, statement: pg.QueryConfig): Promise<pg.QueryResult> {
  const last = turns.get(pool);
  // Never ahead of another caller, who would otherwise wait for as long as a raid lasts.
  const turn = last?.statements && !last.failure && pool.waitingCount <= last.queued ? last : openTurn(pool);
  turn.statements++;
  let client: pg.PoolClient | undefined;
  try {
    client = await turn.client;
    return await client.query(statement);
  } catch (error) {
    turn.failure = error as Error;
    throw error;
  } finally {
    if (--turn.statements === 0 && client) {
      client.query("RESET plan_cache_mode", ignore);
      client.off("error", ignore).release(turn.failure);
    }
  }
}

/**
 * For the statements that every event passes through. Planning one takes as long as running it for a small batch, so
 * each connection keeps its plan under `name`, and its text must never vary. It goes round Prisma, which would turn
 * its large parameters into JSON and back.
 */
export async function queryPrepared<Row>(pool: pg.Pool, name: string, { text, values }: Sql): Promise<Row[]> {
  const statement = { name, text, values };
  return (await (pool.options.pipeline ? pipeline(pool, statement) : pool.query(statement))).rows;
}
