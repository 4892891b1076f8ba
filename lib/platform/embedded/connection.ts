import { once } from "node:events";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import type pg from "pg";

/** Carries the wire protocol to the database's thread. With no socket, no other process can reach it. */
class WorkerStream extends Duplex {
  readonly #receive = (bytes: Uint8Array): void => {
    this.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  };

  constructor(private readonly worker: Worker) {
    super();
    worker.on("message", this.#receive);
  }

  // pg calls these as it would on a socket.
  ref(): void {}
  setNoDelay(): void {}
  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  override _read(): void {}

  // pg corks a statement's messages, so each write holds whole messages, which PGlite needs.
  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    this.worker.postMessage(Buffer.concat(chunks.map(({ chunk }) => chunk)));
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.worker.off("message", this.#receive);
    done(error);
  }
}

export interface EmbeddedDatabase {
  connection: pg.PoolConfig;
  close(): Promise<void>;
}

export async function startEmbeddedDatabase(workerFile: string, folder: string): Promise<EmbeddedDatabase> {
  const worker = new Worker(workerFile, { workerData: folder });
  await once(worker, "message");
  return {
    // PGlite is a single session: a second connection would share the first one's transaction.
    connection: { stream: () => new WorkerStream(worker), user: "postgres", ssl: false, max: 1, idleTimeoutMillis: 0 },
    async close(): Promise<void> {
      worker.postMessage("close");
      await once(worker, "exit");
    },
  };
}
