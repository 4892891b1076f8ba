import { createHmac } from "node:crypto";
import { z } from "zod";
import { AppError } from "@/lib/platform/errors";
import { email } from "@/lib/platform/fields";
import type { User } from "@/lib/platform/generated/client";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import type { Caller } from "./access";
import { callerOf } from "./authenticate";
import { isRightGuess } from "./guesses";
import { hashToken, randomToken } from "./tokens";

export const SESSION_SECONDS = 30 * 86_400;

/** What a session's cookie holds. */
export interface SessionClaims {
  sessionId: string;
  sessionVersion: number;
}

export interface StartedSession {
  claims: SessionClaims;
  /** For a cookie that outlives the session, and shows that this browser has known the account's password. */
  browserMark: string;
}

const credentials = z.object({ email, password: z.string().min(1).max(1024) });

/** It covers the password's hash, so that a new password voids the marks which the old one earned. */
function markBrowser({ vault }: Service, user: User, browserId: string): string {
  const proof = createHmac("sha256", vault.sessionSecret).update(`${browserId} ${user.passwordHash}`);
  return `${browserId}.${proof.digest("base64url")}`;
}

export async function startSession(service: Service, input: unknown, browserMark = ""): Promise<StartedSession> {
  const given = parseInput(credentials, input);
  const user = await service.db.user.findUnique({ where: { email: given.email } });
  const [browserId = ""] = browserMark.split(".");
  // Comparing hashes keeps the time taken from telling how much of a mark was right.
  const isKnown = user && hashToken(browserMark) === hashToken(markBrowser(service, user, browserId));
  const knownAs = isKnown ? browserId : undefined;
  if (!(await isRightGuess(service, { ...given, passwordHash: user?.passwordHash, knownAs })) || !user) {
    throw new AppError(
      "unauthenticated",
      text("The e-mail address or the password is wrong.", "Alamat e-mel atau kata laluan salah."),
    );
  }
  const session = await service.db.session.create({
    data: { id: randomToken(), userId: user.id, expiresAt: new Date(Date.now() + SESSION_SECONDS * 1000) },
  });
  return {
    claims: { sessionId: session.id, sessionVersion: user.sessionVersion },
    browserMark: markBrowser(service, user, knownAs ?? randomToken()),
  };
}

/** For someone who is signed in already, and is asked for the password again. */
export function confirmPassword(service: Service, user: User, password: string): Promise<boolean> {
  const { passwordHash, id } = user;
  return isRightGuess(service, { email: user.email ?? "", password, passwordHash, knownAs: id });
}

/** A cookie can't be taken back, so every request checks it against the database. */
export async function authenticateSession({ db }: Service, claims: SessionClaims): Promise<Caller | undefined> {
  const user = await db.user.findFirst({
    // Prisma drops a condition whose value is undefined, which would match any session.
    where: { sessions: { some: { id: claims.sessionId ?? "", expiresAt: { gt: new Date() } } } },
  });
  return user && user.sessionVersion === claims.sessionVersion ? callerOf(user) : undefined;
}

export async function endSession({ db }: Service, claims: SessionClaims | undefined): Promise<void> {
  if (claims?.sessionId) await db.session.deleteMany({ where: { id: claims.sessionId } });
}
