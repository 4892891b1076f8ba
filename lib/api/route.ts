import type { z } from "zod";
import type { Caller } from "@/lib/accounts/access";
import type { JsonDocument } from "@/lib/platform/raw-json";
import type { Service } from "@/lib/platform/service";

type ParamsOf<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & ParamsOf<Rest>
  : unknown;

export interface Call<Path extends string = string> {
  service: Service;
  caller: Caller;
  params: ParamsOf<Path>;
  query: Record<string, string>;
  /** An empty body counts as `{}`. */
  body: JsonDocument;
  /** Aborts when the caller goes away. */
  signal(): AbortSignal;
}

/** The schemas describe the route in the OpenAPI document. The operation that it calls does the checking. */
export interface Route<Path extends string = string, Reply = unknown> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: Path;
  /** The OpenAPI operation id. */
  name: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** Absent for 204. */
  reply?: z.ZodType<Reply>;
  /** In place of `reply`: the media types of the file that it gives. */
  downloads?: string[];
  /** 200 unless told. */
  status?: 201 | 202;
  handle(call: Call<Path>): Promise<NoInfer<Reply> | Response> | NoInfer<Reply>;
}

export function route<const Path extends string, Reply = void>(definition: Route<Path, Reply>): Route {
  return definition as unknown as Route;
}

/** For a reply that is JSON text already. */
export function jsonText(content: string, status = 200): Response {
  return new Response(content, {
    status,
    headers: { "content-type": "application/json", "cache-control": "no-store" },
  });
}
