import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { checkDataLimits } from "@/lib/events/draft";
import { EVENT_DATA, newEvent, newVerdict } from "@/lib/events/schemas";
import { AppError } from "@/lib/platform/errors";
import { parseInput } from "@/lib/platform/input";
import { parseDocument, rawMembers } from "@/lib/platform/raw-json";
import { StartError } from "@/lib/platform/settings";
import { CallError, callApi, type Installation, reasonOf } from "./installation";
import { type Item, ItemError, jsonItems } from "./json-items";

export interface SendOptions extends Installation {
  verdicts?: boolean;
  skip: number;
  json?: boolean;
}

const BATCH_ITEMS = 1000;
/** A character is at most three bytes, so this and one more item stay under the API's 8 MiB. */
const BATCH_CHARACTERS = 1024 * 1024;

function checkItem(item: Item, verdicts = false): void {
  try {
    const { value } = parseDocument(item.source);
    if (verdicts) return void parseInput(newVerdict, value);
    const { type } = parseInput(newEvent, value);
    const [members] = rawMembers(item.source);
    const { source = "", depth = 0 } = members?.get("data") ?? {};
    checkDataLimits(source, depth, ["data"]);
    parseInput(EVENT_DATA[type], (value as { data: unknown }).data, ["data"]);
  } catch (error) {
    throw error instanceof AppError ? new ItemError(item, error.message) : error;
  }
}

async function* itemsOf(file: string, skip: number): AsyncGenerator<Item> {
  for await (const item of jsonItems(file === "-" ? process.stdin : createReadStream(file))) {
    if (item.number > skip) yield item;
  }
}

/** Says nothing during a short job. A terminal gets one line that changes, and a log gets a line every 3 s. */
function progressPrinter(): (message: string) => void {
  const { isTTY } = process.stderr;
  const everyMs = isTTY ? 200 : 3000;
  let quietUntil = performance.now() + everyMs;
  return (message) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + everyMs;
    process.stderr.write(isTTY ? `\x1b[K${message}\r` : `${message}\n`);
  };
}

async function publishBatch(batch: Item[], options: SendOptions): Promise<void> {
  try {
    await callApi(options, options.verdicts ? "/verdicts" : "/events", `[${batch.map(({ source }) => source)}]`);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    const [field] = error.problem?.errors ?? [];
    const [index = "", ...path] = field?.path.split(".") ?? [];
    const item = batch[Number.parseInt(index, 10)];
    if (field && item) throw new ItemError(item, [path.join("."), field.message].filter(Boolean).join(": "));
    if (!error.mayPass) throw error;
    throw new StartError(`${error.message} If the last ${batch.length} reached it, they may have been stored.`);
  }
}

/** Yields the count of what has been published, each time it grows. */
async function* publishFile(file: string, options: SendOptions): AsyncGenerator<number> {
  const showProgress = progressPrinter();
  let total = 0;
  // A bad event near the end must not leave half a file published. A pipe can't be read twice.
  const checkedAhead = file !== "-" && (await stat(file)).isFile();
  if (checkedAhead) {
    for await (const item of itemsOf(file, options.skip)) {
      checkItem(item, options.verdicts);
      showProgress(`Checked ${++total}`);
    }
  }

  let [batch, characters, published]: [Item[], number, number] = [[], 0, 0];
  async function flush(): Promise<number> {
    await publishBatch(batch, options);
    [batch, characters, published] = [[], 0, published + batch.length];
    showProgress(checkedAhead ? `Published ${published} of ${total}` : `Published ${published}`);
    return published;
  }
  for await (const item of itemsOf(file, options.skip)) {
    if (!checkedAhead) checkItem(item, options.verdicts);
    characters += item.source.length;
    if (batch.push(item) === BATCH_ITEMS || characters >= BATCH_CHARACTERS) yield await flush();
  }
  if (batch.length > 0) yield await flush();
  if (published === 0) throw new StartError("There is nothing to publish in the file.");
}

export async function send(file: string, options: SendOptions): Promise<void> {
  let published = 0;
  let failure: { message: string; line?: number } | undefined;
  try {
    for await (const count of publishFile(file, options)) published = count;
  } catch (error) {
    failure = { message: error instanceof StartError ? error.message : `Can't read ${file}: ${reasonOf(error)}` };
    if (error instanceof ItemError) failure.line = error.at.line;
    process.exitCode = 1;
  }

  if (process.stderr.isTTY) process.stderr.write("\x1b[K");
  const counted = `${published} ${options.verdicts ? "verdict" : "event"}${published === 1 ? "" : "s"}`;
  if (options.json) console.log(JSON.stringify({ published, error: failure ?? null }));
  else if (!failure) console.log(`Published ${counted}.`);
  else if (published === 0) console.error(`${failure.message}\nPublished nothing.`);
  else {
    const rest = `To send the rest, add --skip ${options.skip + published}`;
    console.error(`${failure.message}\nPublished the first ${counted}. ${rest}`);
  }
}
