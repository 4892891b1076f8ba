// `listen` and `send` use an installation through its REST API, so it may be on any machine.
import { request } from "undici";
import type { Problem } from "@/lib/api/problem";
import { StartError } from "@/lib/platform/settings";

export interface Installation {
  url: URL;
  key: string;
}

/** Longer than the journal's longest wait. */
const PATIENCE_MS = 45_000;

export class CallError extends StartError {
  constructor(
    message: string,
    /** Absent when no answer came. */
    readonly status?: number,
    readonly problem?: Problem,
    readonly retryAfterSeconds = 0,
  ) {
    super(message);
  }

  get mayPass(): boolean {
    return this.status === undefined || this.status === 429 || this.status >= 500;
  }
}

/** A failure to reach several addresses has a code and no message. */
export function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message || String(code);
}

/** Gives the reply as JSON text, since parsing it would round long numbers. */
export async function callApi({ url, key }: Installation, path: string, body?: string): Promise<string> {
  const root = url.origin + url.pathname.replace(/(\/api\/v1)?\/*$/, "");
  const { statusCode, headers, text } = await request(`${root}/api/v1${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body,
    headersTimeout: PATIENCE_MS,
    bodyTimeout: PATIENCE_MS,
  })
    .then(async (reply) => ({ ...reply, text: await reply.body.text() }))
    .catch((error: unknown) => {
      throw new CallError(`No answer from ${root}: ${reasonOf(error)}.`);
    });

  const type = String(headers["content-type"]);
  if (statusCode < 300 && type.startsWith("application/json")) return text;
  const problem: Problem | undefined = type.startsWith("application/problem+json") ? JSON.parse(text) : undefined;
  const message = problem?.detail ?? `${root} answered ${statusCode}, and not as Telm Webhooks does. Check --url.`;
  throw new CallError(message, statusCode, problem, Number(headers["retry-after"]) || 0);
}
