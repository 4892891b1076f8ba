import { type Text, text } from "./text";

export type ErrorCode =
  | "malformed_request"
  | "invalid_input"
  | "too_large"
  | "limit_reached"
  | "unauthenticated"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "idempotency_conflict"
  | "cursor_expired"
  | "rate_limited"
  | "unavailable"
  | "internal_error";

export interface FieldError {
  path: string;
  text: Text;
}

const BRAND = Symbol.for("telm.AppError");

/** A refusal that its caller can be told about. */
export class AppError extends Error {
  readonly [BRAND] = true;

  constructor(
    readonly code: ErrorCode,
    readonly text: Text,
    readonly fields: FieldError[] = [],
    readonly retryAfterSeconds?: number,
  ) {
    super(text.en);
  }

  // Next.js bundles a second copy of this class, and errors cross between the copies.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}

export function fieldsError(code: ErrorCode, fields: FieldError[]): AppError {
  const summarize = (locale: keyof Text): string =>
    fields
      .slice(0, 3)
      .map((field) => (field.path ? `${field.path}: ${field.text[locale]}` : field.text[locale]))
      .join(" ");
  return new AppError(code, text(summarize("en"), summarize("ms")), fields);
}

export function invalidField(path: string, message: Text, code: ErrorCode = "invalid_input"): AppError {
  return fieldsError(code, [{ path, text: message }]);
}

const THINGS = {
  account: text("account", "Akaun"),
  delivery: text("delivery", "Penghantaran"),
  endpoint: text("endpoint", "Titik akhir"),
  event: text("event", "Peristiwa"),
  group: text("group", "Kumpulan"),
  job: text("job", "Tugas"),
  key: text("API key", "Kunci API"),
  route: text("route", "Laluan"),
} satisfies Record<string, Text>;

/** Also the answer for someone else's object, so that its existence stays private. */
export function notFound(thing: keyof typeof THINGS): AppError {
  const { en, ms } = THINGS[thing];
  return new AppError("not_found", text(`There is no such ${en}.`, `${ms} itu tidak wujud.`));
}
