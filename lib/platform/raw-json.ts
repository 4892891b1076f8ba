// JSON.parse rounds long numbers and reorders integer-like keys, so event data travels as slices of its source text.
import { AppError } from "./errors";
import { text } from "./text";

/** JSON with both of its faces: parsed, for checking, and as written, for storing. */
export interface JsonDocument {
  value: unknown;
  source: string;
}

export function parseDocument(source: string): JsonDocument {
  try {
    return { value: JSON.parse(source), source };
  } catch (error) {
    // V8's message may quote the input, which may hold a secret, so only the position is passed on.
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const message = position
      ? text(`This is not valid JSON at character ${position}.`, `Ini bukan JSON yang sah pada aksara ${position}.`)
      : text("This is not valid JSON.", "Ini bukan JSON yang sah.");
    throw new AppError("malformed_request", message, [{ path: "", text: message }]);
  }
}

export function toDocument(value: unknown): JsonDocument {
  return { value, source: JSON.stringify(value) };
}

export interface RawMember {
  /** The value as written, less any white space between its tokens. So it never holds a line break. */
  source: string;
  /** 0 for a scalar, 1 for a flat object. */
  depth: number;
}

export type RawMembers = Map<string, RawMember>;

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;

function closingQuote(source: string, opening: number): number {
  for (let quote = source.indexOf('"', opening + 1); ; quote = source.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (source.charCodeAt(quote - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
}

/** Reads one member's value, up to the comma or brace that ends it. */
function readValue(source: string, start: number): RawMember & { end: number } {
  let kept = "";
  let from = start;
  let open = 0;
  let depth = 0;
  for (let at = start; ; at++) {
    const char = source.charCodeAt(at);
    if (char === QUOTE) at = closingQuote(source, at);
    else if (char === OPEN_OBJECT || char === OPEN_ARRAY) depth = Math.max(depth, ++open);
    else if (open === 0 && (char === COMMA || char === CLOSE_OBJECT)) {
      return { source: kept + source.slice(from, at), depth, end: at };
    } else if (char === CLOSE_OBJECT || char === CLOSE_ARRAY) open--;
    else if (char <= SPACE) {
      kept += source.slice(from, at);
      from = at + 1;
    }
  }
}

/** The members of an object, or of each object in an array. As far as it is read, `source` must be valid JSON of that shape. */
export function* rawMembers(source: string): Generator<RawMembers, void> {
  let members: RawMembers = new Map();
  let name = "";
  for (let at = 0; at < source.length; at++) {
    const char = source.charCodeAt(at);
    if (char === QUOTE) {
      const end = closingQuote(source, at);
      name = source.slice(at + 1, end);
      if (name.includes("\\")) name = JSON.parse(`"${name}"`);
      at = end;
    } else if (char === COLON) {
      const value = readValue(source, at + 1);
      members.set(name, value);
      at = value.end - 1;
    } else if (char === CLOSE_OBJECT) {
      yield members;
      members = new Map();
    }
  }
}
