import { once } from "node:events";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

const PASSWORD = "p@ss/word-of-the-relay";

/** A real SMTP server on loopback, with STARTTLS and a password. While `gate` rejects or waits, so does the server. */
export async function startMailServer() {
  const server = new SMTPServer({
    logger: false,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: ({ password }, _session, done) => done(password === PASSWORD ? null : new Error("No"), { user: "telm" }),
    async onData(stream, _session, done) {
      try {
        // This rejects when the service is killed in the middle of a message.
        const message = await simpleParser(stream);
        mail.offered.push(message);
        await mail.gate();
        mail.accepted.push(message);
        done();
      } catch (error) {
        done(error);
      }
    },
  }).on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const mail = {
    password: PASSWORD,
    env: {
      SMTP_URL: `smtp://telm:${encodeURIComponent(PASSWORD)}@127.0.0.1:${server.server.address().port}`,
      TELM_MAIL_FROM: "Telm <hooks@example.com>",
    },
    gate: async () => {},
    offered: [],
    accepted: [],
    to: (address) => mail.accepted.filter(({ to }) => to.text === address),
    close: () => new Promise((resolve) => server.close(resolve)),
  };
  return mail;
}
