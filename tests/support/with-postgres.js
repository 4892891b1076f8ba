// Runs a command with TEST_DATABASE_URL naming a throwaway PostgreSQL server.
import { spawnSync } from "node:child_process";
import { startPostgres } from "./postgres.js";

const [command, ...args] = process.argv.slice(2);
const server = await startPostgres();
// Ctrl+C ends the command, and the server must still be removed after it.
process.on("SIGINT", () => {});
const { status } = spawnSync(command, args, {
  stdio: "inherit",
  env: { ...process.env, TEST_DATABASE_URL: server.url },
});
server.close();
process.exit(status ?? 1);
