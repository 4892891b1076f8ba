import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";

/** Fills in from `.env` what the environment lacks. */
export function loadEnvFile(): void {
  if (!existsSync(".env")) return;
  // Node's parser takes a byte-order mark, or a line of spaces, for part of the next name, and so loses that setting.
  const lines = readFileSync(".env", "utf8")
    .split("\n")
    .map((line) => line.trim());
  for (const [name, value] of Object.entries(parseEnv(lines.join("\n")))) process.env[name] ??= value;
}
