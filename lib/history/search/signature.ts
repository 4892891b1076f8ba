// The search index is a bit matrix for each run of events: a column for each event, and a row for each hash of a piece of
// text. A search reads only the rows of its own pieces, and the columns set in all of them are its candidates, which are
// then checked. It finds any part of a word in any script, needs no extension, and is built at a small part of the cost
// of a GIN index of trigrams. The hashes are stored, so changing one needs a migration that empties `search_segments`.
import { setImmediate } from "node:timers/promises";
import { type DeliveryType, EVENT_TYPES } from "@/lib/protocol/events";
import type { Terms } from "./terms";

/** The first rows are exact, one for each type. A probe's row is `TYPE_ROWS + probe % height`, and a type's probe is negative. */
export const TYPE_ROWS = 16;
const LOWEST = 256;
const TALLEST = 4096;
/** Leaves about a third of the bits set. */
const ROWS_PER_CHARACTER = 8;
/** Each is a read in every segment. With this many, a candidate is rarely false. */
const MOST_PROBES = 16;
/** Between pauses, so that deliveries get the thread every few milliseconds. */
const CHARACTERS_AT_ONCE = 50_000;

type Visit = (probe: number, length: number) => void;

function mix(hash: number, code: number): number {
  const product = Math.imul(hash ^ code, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Hashes each piece of 1, 2, 3 and 6 characters. One character gets three hashes, as it may be all that a search has. */
function eachPiece(text: string, visit: Visit): void {
  for (let start = 0; start < text.length; start++) {
    let hash = 0x2545f491;
    for (let length = 1; length <= 6 && start + length <= text.length; length++) {
      hash = mix(hash, text.charCodeAt(start + length - 1));
      if (length <= 3 || length === 6) visit(hash >>> 2, length);
      if (length === 1) {
        visit(mix(hash, -1) >>> 2, length);
        visit(mix(hash, -2) >>> 2, length);
      }
    }
  }
}

function userProbes(userId: string): number[] {
  const hash = [...userId].reduce((sum, digit) => mix(sum, digit.charCodeAt(0)), 1);
  return Array.from({ length: 8 }, (_, salt) => mix(mix(hash, salt), salt) >>> 2);
}

export function typeProbe(type: DeliveryType): number {
  // A ping has the last row, so that a new event type moves none that is stored.
  return type === "ping" ? -1 : EVENT_TYPES.indexOf(type) - TYPE_ROWS;
}

/** The longest pieces tell most. Of more than can be used, an even spread is taken. */
function textProbes(text: string): number[] {
  const byLength: Set<number>[] = [];
  eachPiece(text, (probe, length) => {
    byLength[length] = (byLength[length] ?? new Set()).add(probe);
  });
  return byLength.reduceRight<number[]>((chosen, probes) => {
    const all = [...probes];
    const count = Math.min(all.length, MOST_PROBES - chosen.length);
    const stride = (all.length - 1) / Math.max(1, count - 1);
    return chosen.concat(Array.from({ length: count }, (_, index) => all[Math.round(index * stride)] as number));
  }, []);
}

/** An event that the search finds has every probe of one of these lists. */
export function searchProbes({ text, userId }: Terms): number[][] {
  return userId ? [textProbes(text), userProbes(userId)] : [textProbes(text)];
}

export interface Column extends Terms {
  /** The event's position less the segment's first. */
  index: number;
  type: DeliveryType;
}

export interface Matrix {
  height: number;
  width: number;
  bits: Uint8Array<ArrayBuffer>;
}

/** `columns` are in order. */
export async function buildMatrix(columns: Column[]): Promise<Matrix> {
  const characters = columns.reduce((sum, { text }) => sum + text.length, 0);
  const wanted = 2 ** Math.ceil(Math.log2((ROWS_PER_CHARACTER * characters) / columns.length));
  const height = Math.min(TALLEST, Math.max(LOWEST, wanted));
  // Odd, or the rows would all compete for the same lines of the processor's cache.
  const width = (((columns.at(-1)?.index ?? 0) >> 3) + 1) | 1;
  const bits = new Uint8Array((TYPE_ROWS + height) * width);
  let column = 0;
  const set = (probe: number): void => {
    (bits[(TYPE_ROWS + (probe % height)) * width + (column >> 3)] as number) |= 1 << (column & 7);
  };

  let sincePause = 0;
  for (const { index, type, userId, text } of columns) {
    column = index;
    set(typeProbe(type));
    userProbes(userId).forEach(set);
    eachPiece(text, set);
    sincePause += text.length;
    if (sincePause > CHARACTERS_AT_ONCE) sincePause = await setImmediate(0);
  }
  return { height, width, bits };
}

/** The columns that pass, in order. `rows` holds the row of each probe in `lists`, one after another. */
export function passingColumns(rows: Uint8Array, lists: number[][]): number[] {
  const width = rows.length / lists.flat().length;
  const columns: number[] = [];
  for (let byte = 0; byte < width; byte++) {
    let [any, row] = [0, 0];
    for (const { length } of lists) {
      let all = 0xff;
      for (let probe = 0; all !== 0 && probe < length; probe++) all &= rows[(row + probe) * width + byte] as number;
      any |= all;
      row += length;
    }
    for (let bit = 0; any >> bit !== 0; bit++) if ((any >> bit) & 1) columns.push(byte * 8 + bit);
  }
  return columns;
}
