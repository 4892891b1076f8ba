import { STATUS_CODES } from "node:http";
import { z } from "zod";
import type { AppError, ErrorCode } from "@/lib/platform/errors";
import type { Locale } from "@/lib/platform/text";

const STATUS: Record<ErrorCode, number> = {
  malformed_request: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  idempotency_conflict: 409,
  cursor_expired: 410,
  too_large: 413,
  invalid_input: 422,
  limit_reached: 422,
  rate_limited: 429,
  internal_error: 500,
  unavailable: 503,
};

export const problem = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(STATUS) as ErrorCode[]),
    detail: z.string(),
    errors: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  })
  .meta({ id: "Problem" });
export type Problem = z.infer<typeof problem>;

export function toProblem({ code, text, fields }: AppError, locale: Locale): Problem {
  const status = STATUS[code];
  const errors = fields.map((field) => ({ path: field.path, message: field.text[locale] }));
  return {
    title: STATUS_CODES[status] ?? "",
    status,
    code,
    detail: text[locale],
    ...(errors.length > 0 && { errors }),
  };
}

export function problemResponse(error: AppError, locale: Locale): Response {
  const body = toProblem(error, locale);
  const headers: Record<string, string> = { "content-type": "application/problem+json" };
  if (error.retryAfterSeconds !== undefined) headers["retry-after"] = String(error.retryAfterSeconds);
  if (error.code === "unauthenticated") headers["www-authenticate"] = "Bearer";
  return new Response(JSON.stringify(body), { status: body.status, headers });
}
