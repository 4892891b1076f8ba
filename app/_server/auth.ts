import NextAuth, { type NextAuthResult } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { checkPassword, type SessionClaims } from "@/lib/accounts/sessions";
import { AppError } from "@/lib/platform/errors";
import { getService } from "./service";

declare module "next-auth" {
  interface User {
    claims?: SessionClaims;
  }
  interface Session {
    claims?: SessionClaims;
  }
}

const nextAuth: NextAuthResult = NextAuth(async () => {
  const service = await getService();
  return {
    secret: service.vault.sessionSecret,
    // No link or redirect is built from the Host header: links use TELM_PUBLIC_URL, and redirects are relative.
    trustHost: true,
    useSecureCookies: service.settings.publicUrl.startsWith("https:"),
    session: { strategy: "jwt" },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [
      Credentials({
        credentials: { email: {}, password: {} },
        authorize: async (credentials) => ({ claims: await checkPassword(service, credentials) }),
      }),
    ],
    callbacks: {
      jwt: ({ token, user }) => ({ claims: user?.claims ?? token.claims }),
      session: ({ session, token }) => ({ expires: session.expires, claims: token.claims as SessionClaims }),
    },
    logger: {
      error(error) {
        if (!(causeOf(error) instanceof AppError)) service.log.warn({ err: error }, "A session was refused");
      },
    },
  };
});

export const { auth, handlers, signIn, signOut } = nextAuth;

/** next-auth wraps whatever `authorize` throws. */
export function causeOf(error: unknown): unknown {
  return (error as { cause?: { err?: unknown } }).cause?.err ?? error;
}
