"use server";

import { redirect } from "next/navigation";
import { type ActionResult, asVisitor } from "@/app/_server/action";
import { signOut } from "@/app/_server/auth";
import { returnPath } from "@/app/_server/return-path";
import { signInWithPassword } from "@/app/_server/sign-in";
import { redeemLink } from "@/lib/accounts/links";

type Outcome = ActionResult<never> | undefined;

export async function signInAction(_previous: Outcome, form: FormData): Promise<Outcome> {
  return asVisitor(async () => {
    await signInWithPassword(form.get("email") ?? "", form.get("password") ?? "");
    redirect(returnPath(form.get("next")?.toString()));
  });
}

export async function redeemLinkAction(_previous: Outcome, form: FormData): Promise<Outcome> {
  return asVisitor(async (service) => {
    const { email } = await redeemLink(service, String(form.get("token")), Object.fromEntries(form));
    await signInWithPassword(email, form.get("password"));
    redirect("/");
  });
}

export async function signOutAction(): Promise<void> {
  await signOut({ redirect: false });
  redirect("/sign-in");
}
