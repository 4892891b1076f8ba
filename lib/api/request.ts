import type { Context } from "hono";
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

function decode(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw invalidField("", text("The body is not UTF-8 text.", "Badan ini bukan teks UTF-8."), "malformed_request");
  }
}

/** Not Hono's `bodyLimit`, which can't copy a request of its Node.js server while the global `Request` is left alone. */
export async function readBytes(request: Request): Promise<Buffer<ArrayBuffer>> {
  const declared = request.headers.get("content-length");
  if (Number(declared) > LARGEST_BODY_BYTES) refuseSize();
  // Counting needs a web stream, which costs more than the rest of a small publish, so a declared length is used if there is one.
  if (declared !== null || !request.body) return Buffer.from(await request.arrayBuffer());
  const reader = request.body.getReader();
  const chunks: Uint8Array[] = [];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > LARGEST_BODY_BYTES) refuseSize();
    chunks.push(read.value);
  }
  return Buffer.concat(chunks);
}

export async function readBody(context: Context): Promise<JsonDocument> {
  return parseDocument(decode(await readBytes(context.req.raw)).trim() || "{}");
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
