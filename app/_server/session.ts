import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { getLocale } from "next-intl/server";
import { cache } from "react";
import type { Caller } from "@/lib/accounts/access";
import { authenticateSession } from "@/lib/accounts/sessions";
import { AppError } from "@/lib/platform/errors";
import { text } from "@/lib/platform/text";
import { readClaims } from "./auth";
import { PATH_HEADER, returnPath } from "./return-path";
import { getService } from "./service";

export const currentCaller = cache(async (): Promise<Caller | undefined> => {
  const service = await getService();
  const claims = await readClaims(service);
  const caller = claims && (await authenticateSession(service, claims));
  return caller && { ...caller, locale: await getLocale() };
});

/** For pages. Signing in then leads back to the page that was asked for. */
export async function callerOrSignIn(): Promise<Caller> {
  const caller = await currentCaller();
  if (caller) return caller;
  const next = returnPath((await headers()).get(PATH_HEADER));
  return redirect(next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`);
}

/** For actions and data requests, where a redirect would lose what was typed. */
export async function callerOrRefuse(): Promise<Caller> {
  const caller = await currentCaller();
  if (caller) return caller;
  throw new AppError(
    "unauthenticated",
    text("Your session has ended. Sign in again.", "Sesi anda telah tamat. Log masuk semula."),
  );
}
