import { cookies } from "next/headers";
import NextAuth, { type NextAuthResult } from "next-auth";
import { getToken } from "next-auth/jwt";
import Credentials from "next-auth/providers/credentials";
import { endSession, SESSION_SECONDS, type SessionClaims, startSession } from "@/lib/accounts/sessions";
import { AppError } from "@/lib/platform/errors";
import type { Service } from "@/lib/platform/service";
import { returnPath } from "./return-path";
import { getService } from "./service";

declare module "next-auth" {
  interface User {
    claims?: SessionClaims;
  }
}

const BROWSER_COOKIE = "known-browser";
const YEAR_SECONDS = 365 * 86_400;

function usesTls({ settings }: Service): boolean {
  return settings.publicUrl.startsWith("https:");
}

const nextAuth: NextAuthResult = NextAuth(async () => {
  const service = await getService();
  const secure = usesTls(service);
  return {
    secret: service.vault.sessionSecret,
    // No link or redirect is built from the Host header: links use TELM_PUBLIC_URL, and redirects are relative.
    trustHost: true,
    useSecureCookies: secure,
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [
      Credentials({
        credentials: { email: {}, password: {} },
        async authorize(credentials) {
          const jar = await cookies();
          const { claims, browserMark } = await startSession(service, credentials, jar.get(BROWSER_COOKIE)?.value);
          jar.set(BROWSER_COOKIE, browserMark, { httpOnly: true, secure, sameSite: "strict", maxAge: YEAR_SECONDS });
          return { claims };
        },
      }),
    ],
    // next-auth only clears the cookie, and a copy of it would go on working.
    events: {
      signOut: (ended) => endSession(service, (ended as { token: { claims?: SessionClaims } | null }).token?.claims),
    },
    callbacks: {
      // Its own check trusts the Host header, and falls back to an address built from it.
      redirect: ({ url }) => service.settings.publicUrl + returnPath(url),
      jwt: ({ token, user }) => ({ claims: user?.claims ?? token.claims }),
      session: ({ session }) => ({ expires: session.expires }),
    },
    logger: {
      error(error) {
        if (!(causeOf(error) instanceof AppError)) service.log.warn({ err: error }, "A session was refused");
      },
    },
  };
});

export const { handlers, signIn, signOut } = nextAuth;

/** next-auth's `auth()` reads the request's Cookie header, and so misses a cookie that an action has just replaced. */
export async function readClaims(service: Service): Promise<SessionClaims | undefined> {
  const token = await getToken({
    req: { headers: new Headers({ cookie: (await cookies()).toString() }) },
    secret: service.vault.sessionSecret,
    secureCookie: usesTls(service),
  });
  return token?.claims as SessionClaims | undefined;
}

/** next-auth wraps whatever `authorize` throws. */
export function causeOf(error: unknown): unknown {
  return (error as { cause?: { err?: unknown } }).cause?.err ?? error;
}
