import { once } from "node:events";
import { Duplex } from "node:stream";
import { MessageChannel, Worker } from "node:worker_threads";
import type pg from "pg";
import { StartError } from "@/lib/platform/settings";
import type { WorkerReport } from "./worker";

/** While the cause lasts, such as a full disk, each new thread dies too, and starting one is costly. */
const RESTART_PAUSE_MS = 2000;

/** The database's thread, started again on demand if it has died. */
class DatabaseThread {
  #running: Promise<Worker> | undefined;
  #failure = "its thread ended";
  #diedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly workerFile: string,
    private readonly folder: string,
  ) {}

  get error(): Error {
    return Object.assign(new Error(`The embedded database stopped: ${this.#failure}`), { code: "ESTOPPED" });
  }

  async worker(): Promise<Worker> {
    if (performance.now() - this.#diedAt < RESTART_PAUSE_MS) throw this.error;
    this.#running ??= this.#start();
    return this.#running;
  }

  #start(): Promise<Worker> {
    return new Promise((resolve, reject) => {
      const worker = new Worker(this.workerFile, { workerData: this.folder })
        .on("message", (report: WorkerReport) => {
          if (report === "ready") resolve(worker);
          else this.#failure = report.failure;
        })
        .on("error", (error) => {
          this.#failure = error.message;
        })
        .on("exit", () => {
          this.#running = undefined;
          this.#diedAt = performance.now();
          reject(this.error);
        });
    });
  }

  async close(): Promise<void> {
    const worker = await this.#running?.catch(() => undefined);
    if (!worker) return;
    worker.postMessage("close");
    await once(worker, "exit");
  }
}

/**
 * Carries the wire protocol to the database's thread. With no socket, no other process can reach it. Each connection
 * has its own channel, so that a late reply to one never reaches the next.
 */
class WorkerStream extends Duplex {
  readonly #channel = new MessageChannel();
  #worker: Worker | undefined;
  readonly #lose = (): void => void this.destroy(this.thread.error);

  constructor(private readonly thread: DatabaseThread) {
    super();
  }

  // pg calls these as it would on a socket.
  ref(): void {}
  setNoDelay(): void {}
  connect(): void {
    this.thread.worker().then((worker) => {
      if (this.destroyed) return;
      const { port1, port2 } = this.#channel;
      port1.on("message", (bytes: Uint8Array) => this.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
      this.#worker = worker.on("exit", this.#lose);
      worker.postMessage(port2, [port2]);
      this.emit("connect");
    }, this.#lose);
  }

  override _read(): void {}

  // pg corks a statement's messages, so each write holds whole messages, which PGlite needs.
  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    this.#channel.port1.postMessage(Buffer.concat(chunks.map(({ chunk }) => chunk)));
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#worker?.off("exit", this.#lose);
    this.#channel.port1.close();
    done(error);
  }
}

export interface EmbeddedDatabase {
  connection: pg.PoolConfig;
  close(): Promise<void>;
}

export async function startEmbeddedDatabase(workerFile: string, folder: string): Promise<EmbeddedDatabase> {
  const thread = new DatabaseThread(workerFile, folder);
  await thread.worker().catch((error: Error) => {
    throw new StartError(`TELM_DATA_DIR can't be used. ${error.message}`);
  });
  return {
    // PGlite is a single session: a second connection would share the first one's transaction.
    connection: {
      stream: () => new WorkerStream(thread),
      user: "postgres",
      ssl: false,
      max: 1,
      idleTimeoutMillis: 0,
      pipeline: true,
    },
    close: () => thread.close(),
  };
}
