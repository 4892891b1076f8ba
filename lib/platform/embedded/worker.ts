// PGlite computes on the thread that calls it, so it gets this one.
import { closeSync, fsyncSync, openSync } from "node:fs";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

interface EmscriptenStream {
  nfd?: number;
  node: unknown;
}

interface NodeFileSystem {
  realPath(node: unknown): string;
  tryFSOperation(operation: () => number): number;
  stream_ops: { fsync?(stream: EmscriptenStream): number };
}

/** Emscripten's file system answers fsync with success and does nothing, unless it is given this. */
function enableFsync(files: NodeFileSystem): void {
  files.stream_ops.fsync = (stream) =>
    files.tryFSOperation(() => {
      if (stream.nfd !== undefined) fsyncSync(stream.nfd);
      // A directory's stream holds no descriptor, and Windows can't sync a directory at all.
      else if (process.platform !== "win32") {
        const directory = openSync(files.realPath(stream.node), "r");
        fsyncSync(directory);
        closeSync(directory);
      }
      return 0;
    });
}

const settings = ["wal_sync_method=fsync", "max_wal_size=256MB"];

const database = await PGlite.create({
  dataDir: workerData as string,
  startParams: [
    ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
    ...settings.flatMap((setting) => ["-c", setting]),
  ],
});
enableFsync((database.Module as unknown as { NODEFS: NodeFileSystem }).NODEFS);

const port = parentPort as MessagePort;
port.on("message", async (message: Uint8Array | "close") => {
  if (message === "close") {
    await database.close();
    process.exit(0);
  }
  const parts: Buffer[] = [];
  await database.execProtocolRawStream(message, {
    syncToFs: false,
    onRawData: (bytes) => parts.push(Buffer.from(bytes)),
  });
  port.postMessage(Buffer.concat(parts));
});
port.postMessage("ready");
