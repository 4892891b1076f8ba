import { z } from "zod";
import { AppError } from "@/lib/platform/errors";
import { email } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { spendAllowance } from "@/lib/platform/throttle";
import type { Caller } from "./access";
import { callerOf } from "./authenticate";
import { isRightPassword } from "./passwords";

const GUESSES = { uses: 10, windowSeconds: 15 * 60 };

/** What a session's cookie holds. */
export interface SessionClaims {
  userId: string;
  sessionVersion: number;
}

const credentials = z.object({ email, password: z.string().min(1).max(1024) });

export async function checkPassword({ db }: Service, input: unknown): Promise<SessionClaims> {
  const given = parseInput(credentials, input);
  const key = `sign-in:${given.email}`;
  const wait = await spendAllowance(db, { key, ...GUESSES });
  if (wait !== undefined) {
    const minutes = Math.ceil(wait / 60);
    const message = text(
      `Too many wrong passwords. Try again in ${minutes} min.`,
      `Terlalu banyak kata laluan yang salah. Cuba lagi dalam ${minutes} minit.`,
    );
    throw new AppError("rate_limited", message, [], wait);
  }
  const user = await db.user.findUnique({ where: { email: given.email } });
  if (!(await isRightPassword(given.password, user?.passwordHash)) || !user) {
    throw new AppError(
      "unauthenticated",
      text("The e-mail address or the password is wrong.", "Alamat e-mel atau kata laluan salah."),
    );
  }
  await db.throttle.deleteMany({ where: { key } });
  return { userId: user.id, sessionVersion: user.sessionVersion };
}

/** A cookie can't be taken back, so every request checks it against the account as it is now. */
export async function authenticateSession({ db }: Service, claims: SessionClaims): Promise<Caller | undefined> {
  const user = await db.user.findUnique({ where: { id: claims.userId } });
  return user?.sessionVersion === claims.sessionVersion ? callerOf(user) : undefined;
}
