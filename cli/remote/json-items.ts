// Splits JSON or JSON Lines into its objects without parsing them, so memory stays flat and numbers keep their digits.
import { StartError } from "@/lib/platform/settings";

/** Four times the largest event's data, which leaves room for indentation. */
const LONGEST_ITEM = 1024 * 1024;

export interface Item {
  source: string;
  /** Where it starts. */
  line: number;
  /** 1 for the file's first. */
  number: number;
}

export class ItemError extends StartError {
  constructor(
    readonly at: Pick<Item, "line" | "number">,
    reason: string,
  ) {
    super(`Line ${at.line} (event ${at.number}): ${reason}`);
  }
}

class Splitter {
  #line = 1;
  #previous = "";
  #item: Item = { source: "", line: 1, number: 0 };
  #depth = 0;
  #inList = false;
  #inString = false;
  #escaped = false;

  *read(chunk: string): Generator<Item> {
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      const char = chunk.charAt(at);
      if (char === "\r" || (char === "\n" && this.#previous !== "\r")) this.#line++;
      this.#previous = char;
      if (this.#depth === 0) {
        this.#readBetweenItems(char);
        from = at;
      } else if (this.#closesItem(char)) {
        yield { ...this.#item, source: this.#item.source + chunk.slice(from, at + 1) };
      }
    }
    if (this.#depth === 0) return;
    this.#item.source += chunk.slice(from);
    if (this.#item.source.length > LONGEST_ITEM) {
      throw new ItemError(this.#item, "This goes on for over 1 MiB. It is too big, or a closing brace is missing.");
    }
  }

  end(): void {
    if (this.#depth > 0) throw new ItemError(this.#item, "This never ends: a closing brace or bracket is missing.");
    if (this.#inList) throw this.#errorHere("The list has no closing bracket. Was the file cut short?");
  }

  #errorHere(reason: string): ItemError {
    return new ItemError({ line: this.#line, number: this.#item.number + 1 }, reason);
  }

  #readBetweenItems(char: string): void {
    if (char === "{") {
      this.#item = { source: "", line: this.#line, number: this.#item.number + 1 };
      this.#depth = 1;
    } else if (char === (this.#inList ? "]" : "[")) this.#inList = !this.#inList;
    // `\s` takes in the byte-order mark, which joined files have in the middle.
    else if (!/[\s,]/.test(char)) throw this.#errorHere(`An event starts with "{", not ${JSON.stringify(char)}.`);
  }

  #closesItem(char: string): boolean {
    if (this.#inString) {
      if (char === "\n") throw new ItemError(this.#item, "A string has no closing quotation mark on its line.");
      this.#inString = this.#escaped || char !== '"';
      this.#escaped = !this.#escaped && char === "\\";
    } else if (char === '"') this.#inString = true;
    else if (char === "{" || char === "[") this.#depth++;
    else if (char === "}" || char === "]") this.#depth--;
    return this.#depth === 0;
  }
}

export async function* jsonItems(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Item> {
  const splitter = new Splitter();
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  const decode = (chunk?: Uint8Array): string => {
    try {
      return utf8.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new StartError("The file is not UTF-8 text. Save it as UTF-8.");
    }
  };
  for await (const chunk of bytes) yield* splitter.read(decode(chunk));
  yield* splitter.read(decode());
  splitter.end();
}
