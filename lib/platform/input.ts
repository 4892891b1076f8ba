import type { z } from "zod";
import { type FieldError, fieldsError } from "./errors";
import { type Text, text } from "./text";

const MOST_FIELD_ERRORS = 20;

const KINDS: Record<string, Text> = {
  string: text("text", "teks"),
  number: text("a number", "nombor"),
  int: text("a whole number", "nombor bulat"),
  boolean: text("true or false", "true atau false"),
  array: text("a list", "senarai"),
  object: text("an object", "objek"),
  record: text("an object", "objek"),
};

/** Options for a Zod refinement that fails with our own words. */
export function saying(message: Text): { message: string; params: { text: Text } } {
  return { message: message.en, params: { text: message } };
}

/** Fails a Zod transform with our own words. */
export function refuse(context: z.core.$RefinementCtx, message: Text): never {
  context.addIssue({ code: "custom", ...saying(message) });
  return undefined as never;
}

function describe(issue: z.core.$ZodIssue): Text {
  if (issue.code === "custom" && issue.params?.text) return issue.params.text;
  if (issue.input === undefined || issue.input === null) return text("This is required.", "Ini wajib diisi.");
  switch (issue.code) {
    case "invalid_type": {
      const kind = KINDS[issue.expected] ?? text(issue.expected, issue.expected);
      return text(`This must be ${kind.en}.`, `Ini mestilah ${kind.ms}.`);
    }
    case "invalid_union":
      return text("This must be a number or text.", "Ini mestilah nombor atau teks.");
    case "invalid_value":
      return text(`Use one of: ${issue.values.join(", ")}.`, `Gunakan salah satu: ${issue.values.join(", ")}.`);
    case "too_small":
      if (issue.origin === "number") {
        return text(`This must be at least ${issue.minimum}.`, `Ini mestilah sekurang-kurangnya ${issue.minimum}.`);
      }
      return issue.minimum === 1
        ? text("This can't be empty.", "Ini tidak boleh kosong.")
        : text(`Use at least ${issue.minimum} characters.`, `Gunakan sekurang-kurangnya ${issue.minimum} aksara.`);
    case "too_big":
      if (issue.origin === "number") {
        return text(`This must be at most ${issue.maximum}.`, `Ini tidak boleh melebihi ${issue.maximum}.`);
      }
      return issue.origin === "string"
        ? text(`Use at most ${issue.maximum} characters.`, `Gunakan ${issue.maximum} aksara atau kurang.`)
        : text(`List at most ${issue.maximum}.`, `Senaraikan ${issue.maximum} atau kurang.`);
    default:
      return text("This is not in a form that we can read.", "Format ini tidak dapat dibaca.");
  }
}

function toFieldErrors(issue: z.core.$ZodIssue, prefix: PropertyKey[]): FieldError[] {
  const path = [...prefix, ...issue.path];
  if (issue.code !== "unrecognized_keys") return [{ path: path.join("."), text: describe(issue) }];
  return issue.keys.slice(0, MOST_FIELD_ERRORS).map((key) => ({
    path: [...path, key.slice(0, 100)].join("."),
    text: text("There is no such field. Check its spelling.", "Medan ini tidak wujud. Semak ejaannya."),
  }));
}

/** Returns the clean form of what someone sent, or throws an error that names each bad field. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  pathPrefix: PropertyKey[] = [],
): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  // Asking for the offending values turns off Zod's compiled fast path, so only a failure pays for it.
  const { issues } = schema.safeParse(input, { reportInput: true }).error ?? result.error;
  throw fieldsError(
    "invalid_input",
    issues.slice(0, MOST_FIELD_ERRORS).flatMap((issue) => toFieldErrors(issue, pathPrefix)),
  );
}
