import { ProblemError } from "./problem-error";

export type ReadParams = Record<string, string | number | boolean | null | undefined>;

export function readUrl(path: string, params: ReadParams = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) =>
    (value ?? "") === "" ? [] : [[name, String(value)]],
  );
  return `/api/dashboard${path}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

/** Calls one of the REST API's GET routes with the viewer's session. */
export async function read<Reply>(path: string, params?: ReadParams, signal?: AbortSignal): Promise<Reply> {
  const response = await fetch(readUrl(path, params), { signal });
  if (response.ok) return response.json();
  // The page then sends the viewer to sign in, and back.
  if (response.status === 401) window.location.reload();
  throw new ProblemError(await response.json());
}
