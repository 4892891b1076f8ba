import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "./ports.js";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

/** Debian keeps PostgreSQL's programs off PATH. */
function postgresProgram(name) {
  const newest = existsSync(DEBIAN_VERSIONS) && readdirSync(DEBIAN_VERSIONS).sort().at(-1);
  return newest ? join(DEBIAN_VERSIONS, newest, "bin", name) : name;
}

/** A throwaway PostgreSQL server on loopback, with its default settings. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "telm-postgres-"));
  const id = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  // PostgreSQL refuses to run as root.
  const account = process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : undefined;
  if (account) chownSync(folder, account.uid, account.gid);
  const run = (name, ...args) =>
    execFileSync(postgresProgram(name), ["-D", folder, ...args], { ...account, cwd: folder, stdio: "ignore" });

  const port = await freePort();
  const options = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''`;
  const server = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    port,
    folder,
    start: () => run("pg_ctl", "start", "-o", options, "-l", join(folder, "server.log")),
    /** `immediate` is a crash. */
    stop: (mode = "fast") => run("pg_ctl", "stop", "-m", mode),
    close() {
      if (existsSync(join(folder, "postmaster.pid"))) server.stop("immediate");
      rmSync(folder, { recursive: true, force: true });
    },
  };
  run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync");
  server.start();
  return server;
}
