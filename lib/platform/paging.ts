import { z } from "zod";
import { invalidField } from "./errors";
import { numeric } from "./fields";
import { text } from "./text";

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

export const pageQuery = z.strictObject({
  cursor: z.string().trim().max(200).optional().describe("`next_cursor` of the page before."),
  limit: numeric(z.number().int().min(1).max(1000)).default(50),
});

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ data: z.array(item), next_cursor: z.string().nullable() });
}

type CursorParts = (string | number)[];

export function encodeCursor(parts: CursorParts): string {
  return Buffer.from(JSON.stringify(parts)).toString("base64url");
}

export function decodeCursor<Parts>(cursor: string | undefined, shape: z.ZodType<Parts>): Parts | undefined {
  if (!cursor) return undefined;
  try {
    return shape.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw invalidField(
      "cursor",
      text("This is not a cursor that this list gave out.", "Ini bukan kursor yang diberikan oleh senarai ini."),
    );
  }
}

export const numberCursor = z.tuple([z.int()]);
export const idCursor = z.tuple([z.string().regex(/^\w+$/)]);

/** `rows` is the result of asking for one more than `limit`, which tells whether another page follows. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  present: (row: Row) => Item,
  cursorOf: (row: Row) => CursorParts,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit).map(present), next_cursor: last ? encodeCursor(cursorOf(last)) : null };
}
