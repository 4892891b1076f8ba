#!/usr/bin/env node
import { Command, type CommandOptions, Option } from "commander";
import { AppError } from "@/lib/platform/errors";
import { VERSION } from "@/lib/platform/product";
import { StartError } from "@/lib/platform/settings";
import { loadEnvFile } from "./env-file";
import { addRemoteCommands } from "./remote/commands";
import { stopWithNpm } from "./stop-with-npm";

loadEnvFile();
stopWithNpm();

// Each command loads its own code, so that a small one doesn't wait for the server's.
const program = new Command("telm-webhooks")
  .description("Signed, retried and logged webhooks for Telegram group moderation events.")
  .version(VERSION);

function serverCommand(name: string, options?: CommandOptions): Command {
  return program
    .command(name, options)
    .option("--inngest", "start a local Inngest server, and schedule deliveries with it")
    .option("--api-only", "leave out the dashboard")
    .addOption(new Option("--dev", "compile the dashboard on demand").hideHelp());
}

serverCommand("serve", { isDefault: true })
  .description("run the dashboard, the API and delivery; settings come from the environment or .env")
  .action(async (options) => {
    await (await import("./serve")).serve(options);
  });

serverCommand("demo")
  .description("run on a throwaway database, with a ready account and live made-up traffic")
  .action(async (options) => {
    await (await import("./demo/demo")).demo(options);
  });

program
  .command("backup")
  .description("copy the whole installation, but for its encryption key, into a file")
  .argument("<file>", "a new file, such as telm-backup.gz")
  .action(async (file) => (await import("./backup")).backup(file));

program
  .command("restore")
  .description("load a backup into an empty data folder or database; needs the backup's encryption key")
  .argument("<file>")
  .action(async (file) => (await import("./backup")).restore(file));

program
  .command("reset-password")
  .description("print a one-time link that sets an account's password")
  .argument("[email]", "the account; the first operator's unless told")
  .action(async (email) => (await import("./reset-password")).resetPassword(email));

addRemoteCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof StartError || error instanceof AppError ? error.message : error);
  process.exit(1);
}
