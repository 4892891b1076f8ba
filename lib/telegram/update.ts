// The parts of Telegram's updates that the bot reads. Everything else, members' messages included, is dropped here.
import { z } from "zod";

export const ALLOWED_UPDATES = ["chat_member", "my_chat_member", "message"] as const;

/** A name that Postgres can store. */
export function storable(name: string): string {
  return name.toWellFormed().replaceAll("\0", "");
}

const seconds = z.int().min(0).max(253_402_300_799);

const user = z.object({
  id: z.int(),
  username: z.string().optional(),
  first_name: z.string().optional(),
  last_name: z.string().optional(),
  is_bot: z.boolean().optional(),
});
export type TelegramUser = z.infer<typeof user>;

const chat = z.object({ id: z.int(), type: z.string(), title: z.string().transform(storable).default("") });
export type Chat = z.infer<typeof chat>;

const member = z.object({
  status: z.string(),
  user,
  is_member: z.boolean().optional(),
  can_send_messages: z.boolean().optional(),
  until_date: seconds.optional(),
});

const memberChange = z.object({ chat, from: user, date: seconds, old_chat_member: member, new_chat_member: member });
export type MemberChange = z.infer<typeof memberChange>;

const message = z.object({
  chat,
  from: user.optional(),
  text: z.string().optional(),
  new_chat_title: z.string().transform(storable).optional(),
  migrate_to_chat_id: z.int().optional(),
  migrate_from_chat_id: z.int().optional(),
});
export type Message = z.infer<typeof message>;

export const telegramUpdate = z.object({
  update_id: z.int(),
  chat_member: memberChange.optional(),
  my_chat_member: memberChange.optional(),
  message: message.optional(),
});
export type Update = z.infer<typeof telegramUpdate>;

export function isGroup({ type }: Chat): boolean {
  return type === "group" || type === "supergroup";
}
