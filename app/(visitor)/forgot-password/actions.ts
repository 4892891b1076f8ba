"use server";

import { redirect } from "next/navigation";
import { after } from "next/server";
import { type ActionResult, asVisitor } from "@/app/_server/action";
import { mailResetLink, resetRequest } from "@/lib/accounts/forgot-password";
import { explain } from "@/lib/platform/explain";
import { parseInput } from "@/lib/platform/input";

export async function requestResetAction(_previous: unknown, form: FormData): Promise<ActionResult<never>> {
  return asVisitor(async (service) => {
    const request = parseInput(resetRequest, Object.fromEntries(form));
    after(() => mailResetLink(service, request).catch((error: unknown) => explain(service, error)));
    redirect("/forgot-password?sent=1");
  });
}
