import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { AppError, invalidField } from "@/lib/platform/errors";
import { type JsonDocument, parseDocument } from "@/lib/platform/raw-json";
import { text } from "@/lib/platform/text";

const LARGEST_BODY_BYTES = 8 * 1024 * 1024;

/** Also drops a byte-order mark. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

function refuseSize(): never {
  throw new AppError(
    "too_large",
    text("A request's body can be at most 8 MiB.", "Badan permintaan tidak boleh melebihi 8 MiB."),
  );
}

const countWhileReading = bodyLimit({ maxSize: LARGEST_BODY_BYTES, onError: refuseSize });

function decode(bytes: ArrayBuffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw invalidField("", text("The body is not UTF-8 text.", "Badan ini bukan teks UTF-8."), "malformed_request");
  }
}

export async function readBody(context: Context): Promise<JsonDocument> {
  const declared = context.req.header("content-length");
  // Counting needs a web stream, which costs more than the rest of a small publish, so a declared length is used if there is one.
  if (declared === undefined) await countWhileReading(context, async () => {});
  else if (Number(declared) > LARGEST_BODY_BYTES) refuseSize();
  return parseDocument(decode(await context.req.arrayBuffer()).trim() || "{}");
}

/** An empty value, as a form or a script's unset variable gives, means that the parameter is absent. */
export function readQuery(context: Context): Record<string, string> {
  const given = Object.entries(context.req.queries()).flatMap(([name, values]) => {
    const [value, ...others] = new Set(values.filter((value) => value.trim() !== ""));
    if (others.length > 0) throw invalidField(name, text("Give this once.", "Berikan ini sekali sahaja."));
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(given);
}
