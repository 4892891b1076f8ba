import { causeOf, signIn } from "./auth";

/** Checks the password and sets the session's cookie. Only a server action can call it. */
export async function signInWithPassword(email: unknown, password: unknown): Promise<void> {
  await signIn("credentials", { email, password, redirect: false }).catch((error: unknown) => {
    throw causeOf(error);
  });
}
