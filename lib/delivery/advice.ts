import { z } from "zod";
import { FAILURES, type FailureCode } from "@/lib/outbound/failures";
import type { Locale } from "@/lib/platform/text";

/** How a failure appears in a reply. All three are null after a success. */
export const adviceFields = {
  error: z
    .enum(Object.keys(FAILURES) as FailureCode[])
    .nullable()
    .describe("A stable code."),
  error_cause: z.string().nullable(),
  error_fix: z.string().nullable(),
};

export function adviceFor(stored: string | null, locale: Locale): z.infer<z.ZodObject<typeof adviceFields>> {
  const error = stored as FailureCode | null;
  const advice = error && FAILURES[error];
  return { error, error_cause: advice?.cause[locale] ?? null, error_fix: advice?.fix[locale] ?? null };
}
