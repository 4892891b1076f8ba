import type { Problem } from "@/lib/api/problem";

/** A refusal from the server, already in the viewer's language. */
export class ProblemError extends Error {
  readonly status: number;

  constructor(readonly problem: Problem) {
    super(problem.detail);
    this.status = problem.status;
  }
}

/** The message for a form's field, or for anything nested under it. */
export function fieldError(error: unknown, field: string): string | undefined {
  if (!(error instanceof ProblemError)) return undefined;
  return error.problem.errors?.find(({ path }) => path === field || path.startsWith(`${field}.`))?.message;
}

/** The server's own words, if it was the server that refused. */
export function describeRefusal(error: Error): string | undefined {
  return error instanceof ProblemError ? error.message : undefined;
}
