import { closeSync, fsyncSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Extension } from "@electric-sql/pglite";

interface EmscriptenStream {
  nfd?: number;
  node: unknown;
}

interface NodeFileSystem {
  realPath(node: unknown): string;
  tryFSOperation(operation: () => number): number;
  stream_ops: { fsync?(stream: EmscriptenStream): number };
}

function syncPath(path: string, mode: string): void {
  const descriptor = openSync(path, mode);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Puts a folder's list of names on disk. Windows can't sync a folder at all. */
export function syncFolder(folder: string): void {
  if (process.platform !== "win32") syncPath(folder, "r");
}

export function syncTree(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) syncTree(join(folder, entry.name));
    else syncPath(join(folder, entry.name), "r+");
  }
  syncFolder(folder);
}

function enableFsync(module: unknown): void {
  const files = (module as { NODEFS: NodeFileSystem }).NODEFS;
  files.stream_ops.fsync = (stream) =>
    files.tryFSOperation(() => {
      // A folder's stream holds no descriptor.
      if (stream.nfd === undefined) syncFolder(files.realPath(stream.node));
      else fsyncSync(stream.nfd);
      return 0;
    });
}

/**
 * Emscripten's file system answers fsync with success and does nothing, unless it is given this. As an extension it is
 * in place before Postgres starts, so the checkpoint that ends a crash recovery reaches the disk too.
 */
export const realFsync: Extension = {
  name: "fsync",
  setup: async (_database, options) => ({ emscriptenOpts: { ...options, preRun: [...options.preRun, enableFsync] } }),
};
