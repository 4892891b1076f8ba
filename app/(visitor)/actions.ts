"use server";

import { redirect } from "next/navigation";
import { type ActionResult, asVisitor } from "@/app/_server/action";
import { causeOf, signIn, signOut } from "@/app/_server/auth";

export async function signInAction({
  email,
  password,
}: {
  email: string;
  password: string;
}): Promise<ActionResult<void>> {
  return asVisitor(async () => {
    await signIn("credentials", { email, password, redirect: false }).catch((error: unknown) => {
      throw causeOf(error);
    });
  });
}

export async function signOutAction(): Promise<void> {
  await signOut({ redirect: false });
  redirect("/sign-in");
}
