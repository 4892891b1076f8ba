// What people can tell the bot in a private chat.
import { callerOf } from "@/lib/accounts/authenticate";
import { localeOf } from "@/lib/accounts/locale";
import type { Queryable } from "@/lib/platform/database";
import type { User } from "@/lib/platform/generated/client";
import { type Text, text } from "@/lib/platform/text";
import { endLink, link, spendLinkToken } from "./linking";
import type { Message, TelegramUser } from "./update";

export interface Command {
  name: string;
  argument: string;
  sender: TelegramUser;
}

const HOW_TO_LINK = text(
  "To link your Telegram account, get a new link from Settings in Telm Webhooks. Each works once, for 15 minutes.",
  "Untuk memautkan akaun Telegram anda, dapatkan pautan baharu daripada Tetapan dalam Telm Webhooks. Setiap pautan sah untuk sekali guna selama 15 minit.",
);

export function commandOf({ chat, from, text: typed = "" }: Message): Command | undefined {
  const [, name, argument = ""] = /^\/(start|unlink)(?:@\w+)?(?:\s+(\S+))?$/i.exec(typed.trim()) ?? [];
  return chat.type === "private" && from && name ? { name: name.toLowerCase(), argument, sender: from } : undefined;
}

function say(message: Text, reader: User | undefined): string {
  return message[localeOf(reader)];
}

/** Gives the bot's answer. */
export async function runCommand(tx: Queryable, { name, argument, sender }: Command): Promise<string> {
  const linked = (await tx.user.findFirst({ where: { telegram: { telegramId: sender.id } } })) ?? undefined;
  if (name === "unlink" && linked) {
    await endLink(tx, callerOf(linked));
    return say(text("Your Telegram account is no longer linked.", "Akaun Telegram anda tidak lagi dipautkan."), linked);
  }
  const user = name === "start" ? await spendLinkToken(tx, argument) : undefined;
  if (!user) return say(HOW_TO_LINK, linked);
  if (linked && linked.id !== user.id) {
    const taken = text(
      "This Telegram account is linked to another account. Send /unlink, then open a new link.",
      "Akaun Telegram ini dipautkan kepada akaun lain. Hantar /unlink, kemudian buka pautan baharu.",
    );
    return say(taken, linked);
  }
  if (!linked) await link(tx, user, sender);
  // Someone may have been talked into opening another person's link, so the answer says what it did and how to undo it.
  const account = user.email ?? user.id;
  const done = text(
    `Linked to the Telm Webhooks account ${account}, which now gets the events of groups that you administer. If that account isn't yours, send /unlink.`,
    `Dipautkan kepada akaun Telm Webhooks ${account}, yang kini menerima peristiwa kumpulan yang anda tadbir. Jika akaun itu bukan milik anda, hantar /unlink.`,
  );
  return say(done, user);
}
