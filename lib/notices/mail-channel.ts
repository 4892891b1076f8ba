import { MAIL_CHANNEL } from "@/lib/accounts/links";
import { sendMail } from "@/lib/outbound/mail";
import type { Channel } from "./channel";

export const mailChannel: Channel = {
  name: MAIL_CHANNEL,
  isOn: ({ settings }) => settings.mail !== undefined,
  async send(service, { email }, { id, subject, paragraphs, link }) {
    if (email) await sendMail(service, { id, to: email, subject, text: [...paragraphs, link].join("\n\n") });
  },
};
