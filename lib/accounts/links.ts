// One-time links that set an account's password: the operator's set-up, an invitation and a reset.
import { z } from "zod";
import type { Queryable } from "@/lib/platform/database";
import { AppError, invalidField } from "@/lib/platform/errors";
import { isUniqueViolation } from "@/lib/platform/explain";
import { email, label } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { audit } from "./audit";
import { callerOf } from "./authenticate";
import { firstOperator } from "./first-operator";
import { forgetGuesses } from "./guesses";
import { hashPassword, password } from "./passwords";
import { hashToken, randomToken } from "./tokens";

const HOUR_MS = 3_600_000;
const LIFETIME_MS = { setup: 7 * 24 * HOUR_MS, invite: 7 * 24 * HOUR_MS, reset: HOUR_MS };

export type LinkPurpose = keyof typeof LIFETIME_MS;

export interface OpenLink {
  purpose: LinkPurpose;
  userId: string;
  email: string | null;
  name: string | null;
}

/** The outbox's name for e-mail, the only channel that carries links. */
export const MAIL_CHANNEL = "mail";

/** With SMTP set, an invitation or a reset is e-mailed too, in the next upkeep round. */
export async function createLink(
  { settings, vault }: Service,
  db: Queryable,
  userId: string,
  purpose: LinkPurpose,
): Promise<string> {
  const token = randomToken();
  const expiresAt = new Date(Date.now() + LIFETIME_MS[purpose]);
  const [hash, link] = [hashToken(token), `${settings.publicUrl}/${purpose}?token=${token}`];
  const mail = { channel: MAIL_CHANNEL, userId, sealedLink: vault.seal(link, hash), dueAt: new Date(0) };
  const messages = { create: settings.mail && purpose !== "setup" ? [mail] : [] };
  await db.accountToken.create({ data: { hash, userId, purpose, expiresAt, messages } });
  return link;
}

/** A link for the log, while nobody has claimed the installation. */
export async function createSetupLink(service: Service): Promise<string | undefined> {
  const operator = await firstOperator(service.db);
  return operator.email ? undefined : createLink(service, service.db, operator.id, "setup");
}

export async function findLink(db: Queryable, token: string): Promise<OpenLink | undefined> {
  const found = await db.accountToken.findFirst({
    where: { hash: hashToken(token.trim()), purpose: { in: Object.keys(LIFETIME_MS) }, expiresAt: { gt: new Date() } },
    include: { user: true },
  });
  if (!found) return undefined;
  return {
    purpose: found.purpose as LinkPurpose,
    userId: found.userId,
    email: found.user.email,
    name: found.user.name,
  };
}

function spentLink(): AppError {
  return new AppError(
    "not_found",
    text("This link has been used or has expired.", "Pautan ini telah digunakan atau tamat tempoh."),
  );
}

export function rethrowTakenEmail(error: unknown): never {
  if (!isUniqueViolation(error)) throw error;
  throw invalidField(
    "email",
    text("An account already has this address.", "Sudah ada akaun dengan alamat ini."),
    "conflict",
  );
}

const passwordForm = z.object({ password, name: label(100).nullish() });
const setupForm = passwordForm.extend({ email });

/** Sets the password, ends the account's sessions and spends all its links. Gives the address to sign in with. */
export async function redeemLink({ db }: Service, token: string, input: unknown): Promise<{ email: string }> {
  const link = await findLink(db, token);
  if (!link) throw spentLink();
  const form =
    link.email === null ? parseInput(setupForm, input) : { ...parseInput(passwordForm, input), email: link.email };
  const passwordHash = await hashPassword(form.password);
  await db
    .$transaction(async (tx) => {
      // Locking the account first makes two links of one account take turns.
      const user = await tx.user.update({
        where: { id: link.userId },
        data: { email: form.email, name: form.name || undefined, passwordHash, sessionVersion: { increment: 1 } },
      });
      if (!(await findLink(tx, token))) throw spentLink();
      await tx.accountToken.deleteMany({ where: { userId: user.id } });
      await forgetGuesses(tx, form.email);
      await audit(tx, callerOf(user), "account.password_set", user.id, { via: link.purpose });
    })
    .catch(rethrowTakenEmail);
  return { email: form.email };
}
