import { type Command, InvalidArgumentError, Option } from "commander";
import { EVENT_TYPES, type EventType } from "@/lib/protocol/events";

function parseUrl(typed: string): URL {
  const given = typed.trim();
  const scheme = /^(localhost|127(\.\d+){3}|\[::1\])([:/]|$)/i.test(given) ? "http" : "https";
  const url = URL.parse(given.includes("://") ? given : `${scheme}://${given}`);
  // A bare port number would otherwise be read as an IPv4 address.
  if (url && /^https?:$/.test(url.protocol) && !/^\d+(\/|$)/.test(given)) {
    if (url.username || url.password) throw new InvalidArgumentError("A user name or password can't be sent.");
    return url;
  }
  throw new InvalidArgumentError("Write it like http://localhost:4000/webhooks.");
}

function parseTypes(typed: string, earlier: EventType[] = []): EventType[] {
  const types = typed.toLowerCase().match(/[^\s,]+/g) as EventType[] | null;
  if (types?.every((type) => EVENT_TYPES.includes(type))) return [...earlier, ...types];
  throw new InvalidArgumentError(`Use any of: ${EVENT_TYPES.join(", ")}.`);
}

function parseCount(typed: string): number {
  if (/^\d+$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError("Use a whole number.");
}

const trim = (typed: string): string => typed.trim();

function remoteCommand(program: Command, name: string): Command {
  const local = `http://localhost:${process.env.PORT?.trim() || 3000}`;
  return program
    .command(name)
    .addOption(
      new Option("--url <url>", "the installation")
        .env("TELM_URL")
        .argParser(parseUrl)
        .default(URL.parse(local), local),
    )
    .addOption(new Option("--key <key>", "an API key").env("TELM_API_KEY").argParser(trim).makeOptionMandatory());
}

/** The commands that call an installation, as opposed to being one. */
export function addRemoteCommands(program: Command): void {
  remoteCommand(program, "listen")
    .description("follow your groups' events and post each, signed, to a receiver on your machine")
    .requiredOption("--forward <url>", "the receiver", parseUrl)
    .addOption(
      new Option("--secret <secret>", "sign with this, not one made from the API key")
        .env("TELM_WEBHOOK_SECRET")
        .argParser(trim),
    )
    .option("--events <types>", "only these types, separated by commas", parseTypes)
    .option("--from <where>", "now, start (the oldest event kept), or the cursor that an earlier run printed", "now")
    .option("--json", "print each line as JSON")
    .action(async (options) => {
      await (await import("./listen")).listen(options);
    });

  remoteCommand(program, "send")
    .description("publish the events in a file")
    .argument("<file>", "JSON (one event or a list) or JSON Lines; - for standard input")
    .option("--verdicts", "the file holds verdicts, not events")
    .option("--skip <count>", "leave out this many from the start, to finish an interrupted run", parseCount, 0)
    .option("--json", "print the result as JSON")
    .action(async (file, options) => {
      await (await import("./send")).send(file, options);
    });
}
