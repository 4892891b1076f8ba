import { createTransport } from "nodemailer";
import { perService, type Service } from "@/lib/platform/service";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/i;

/** nodemailer's own waits run to ten minutes. */
const TIMEOUTS = { dnsTimeout: 10_000, connectionTimeout: 10_000, greetingTimeout: 30_000, socketTimeout: 30_000 };

/** Given a URL, nodemailer drops every other option, so ours go into its query, under the operator's own. */
export function withMailDefaults(smtpUrl: string): string {
  const url = new URL(smtpUrl);
  const protection = LOOPBACK.test(url.hostname)
    ? // A relay on this machine seldom has a certificate for `localhost`, and nobody stands between.
      { "tls.rejectUnauthorized": false }
    : // Otherwise whoever hides the server's STARTTLS offer is sent the password in the clear.
      { requireTLS: url.password !== "" };
  for (const [name, value] of Object.entries({ ...TIMEOUTS, ...protection })) {
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(value));
  }
  return url.href;
}

const transport = perService("mail", ({ settings }) => createTransport(withMailDefaults(settings.mail?.url ?? "")));

export interface Mail {
  to: string;
  subject: string;
  text: string;
  /** The same on every try, so that a mailbox can drop a repeat. */
  id: string;
}

/** Resolves once the mail server has accepted it. */
export async function sendMail(service: Service, { to, subject, text, id }: Mail): Promise<void> {
  const { mail, publicUrl } = service.settings;
  await transport(service).sendMail({
    from: mail?.from,
    to: { name: "", address: to },
    subject,
    text,
    messageId: `<${id}@${new URL(publicUrl).hostname}>`,
    // Keeps out-of-office replies away.
    headers: { "Auto-Submitted": "auto-generated" },
  });
}
