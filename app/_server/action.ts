import { unstable_rethrow } from "next/navigation";
import { getLocale } from "next-intl/server";
import type { Caller } from "@/lib/accounts/access";
import { type Problem, toProblem } from "@/lib/api/problem";
import { explain } from "@/lib/platform/explain";
import type { Service } from "@/lib/platform/service";
import { getService } from "./service";
import { callerOrRefuse } from "./session";

/** Next.js hides a thrown error's message from the browser, so a refusal travels as a value. */
export type ActionResult<Value> = { value: Value } | { problem: Problem };

/** For the few actions that a visitor may call. */
export async function asVisitor<Value>(operation: (service: Service) => Promise<Value>): Promise<ActionResult<Value>> {
  const service = await getService();
  try {
    return { value: await operation(service) };
  } catch (error) {
    unstable_rethrow(error);
    return { problem: toProblem(explain(service, error), await getLocale()) };
  }
}

export function asCaller<Value>(
  operation: (service: Service, caller: Caller) => Promise<Value>,
): Promise<ActionResult<Value>> {
  return asVisitor(async (service) => operation(service, await callerOrRefuse()));
}
