import { z } from "zod";
import { invalidField } from "@/lib/platform/errors";
import type { User } from "@/lib/platform/generated/client";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import type { Caller } from "./access";
import { audit } from "./audit";
import { hashPassword, password } from "./passwords";
import { confirmPassword } from "./sessions";
import { findManageableUser } from "./users";

const passwordChange = z.object({ current: z.string().min(1).max(1024), password });

const WRONG_PASSWORD = text("This is not your current password.", "Ini bukan kata laluan semasa anda.");

/** Ends all the account's sessions and open links. Gives what to sign in again with. */
export async function changePassword(
  service: Service,
  caller: Caller,
  input: unknown,
): Promise<{ email: string | null; password: string }> {
  const user = await findManageableUser(service.db, caller, "me");
  const given = parseInput(passwordChange, input);
  if (!(await confirmPassword(service, user, given.current))) throw invalidField("current", WRONG_PASSWORD);
  const passwordHash = await hashPassword(given.password);
  await service.db.$transaction(async (tx) => {
    // A reset that came while the hashes were being computed must not be undone with the old password.
    const { count } = await tx.user.updateMany({
      where: { id: user.id, passwordHash: user.passwordHash },
      data: { passwordHash, sessionVersion: { increment: 1 } },
    });
    if (count === 0) throw invalidField("current", WRONG_PASSWORD);
    await tx.accountToken.deleteMany({ where: { userId: user.id } });
    await audit(tx, caller, "account.password_set", user.id, { via: "change" });
  });
  return { email: user.email, password: given.password };
}

/** Keeps the caller's language for notices. One that only a browser suggests counts just the first time. */
export async function rememberLocale({ db }: Service, caller: Caller, user: User, isChosen: boolean): Promise<void> {
  if (user.localeKnown && (!isChosen || user.locale === caller.locale)) return;
  await db.user.updateMany({ where: { id: caller.userId }, data: { locale: caller.locale, localeKnown: true } });
}
