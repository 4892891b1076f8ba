// PGlite computes on the thread that calls it, so it gets this one.
import { existsSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { PGlite, protocol } from "@electric-sql/pglite";
import { realFsync, syncFolder, syncTree } from "./fsync";

export type WorkerReport = "ready" | { failure: string };

const SETTINGS = ["wal_sync_method=fsync", "max_wal_size=256MB"];
/** The exit status by which PGlite unwinds from a statement that failed. */
const ORDINARY_ERROR = 100;

const parent = parentPort as MessagePort;
const folder = workerData as string;
let lastWords = "";

/** Ends this thread only. The next connection starts another, which recovers from the write-ahead log. */
function die(error: unknown): never {
  parent.postMessage({ failure: lastWords || String(Object(error).message ?? error) } satisfies WorkerReport);
  process.exit(1);
}
process.on("uncaughtException", die);

/** Made aside and then renamed, so that a crash or a power cut leaves either a whole database or none. */
async function createDatabase(): Promise<void> {
  const unfinished = `${folder}.new`;
  rmSync(unfinished, { recursive: true, force: true });
  await (await PGlite.create(unfinished)).close();
  syncTree(unfinished);
  renameSync(unfinished, folder);
  syncFolder(dirname(folder));
}

if (!existsSync(folder)) await createDatabase();

const database = await PGlite.create({
  dataDir: folder,
  extensions: { realFsync },
  startParams: [
    ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
    ...SETTINGS.flatMap((setting) => ["-c", setting]),
  ],
  onStderr(line: string): boolean {
    // The other lines may quote what a statement was given.
    if (/\b(PANIC|FATAL): /.test(line)) lastWords = line;
    return false;
  },
}).catch(die);

// After a PANIC or a trap, PGlite swallows the exception and goes on using the broken instance.
const postgres = database.Module;
const runOnce = postgres._PostgresMainLoopOnce;
postgres._PostgresMainLoopOnce = () => {
  try {
    runOnce();
  } catch (error) {
    if ((error as { status?: number }).status === ORDINARY_ERROR) throw error;
    die(error);
  }
};

/** Runs at once: only the promise is asynchronous. */
function execute(message: Uint8Array): Buffer {
  const parts: Buffer[] = [];
  database
    .execProtocolRawStream(message, { syncToFs: false, onRawData: (bytes) => parts.push(Buffer.from(bytes)) })
    .catch(die);
  return Buffer.concat(parts);
}

let connection: MessagePort | undefined;

parent.on("message", async (next: MessagePort | "close") => {
  connection?.removeAllListeners("message").close();
  if (next === "close") {
    await database.close();
    process.exit(0);
  }
  // There is one session, and a new connection must inherit neither a transaction nor anything else from the last.
  if (database.isInTransaction()) execute(protocol.serialize.query("ROLLBACK"));
  execute(protocol.serialize.query("DISCARD ALL"));
  connection = next.on("message", (message: Uint8Array) => next.postMessage(execute(message)));
});
parent.postMessage("ready" satisfies WorkerReport);
