// Preloaded into a service, and so into its database's thread: appends each path that is synced to TEST_FSYNC_LOG.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const { openSync, fsyncSync } = fs;
const trace = openSync(process.env.TEST_FSYNC_LOG, "a");
const paths = new Map();

fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  paths.set(descriptor, path);
  return descriptor;
};
fs.fsyncSync = (descriptor) => {
  fsyncSync(descriptor);
  fs.writeSync(trace, `${paths.get(descriptor)}\n`);
};
syncBuiltinESMExports();
