import { type Destination, postJson } from "./destination";
import { writeLine } from "./message";

function escapeEntities(plain: string): string {
  return plain.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** An incoming webhook takes a message a second, and 3,000 characters in a section. */
export const slack: Destination = {
  gapMs: 1500,
  send(service, { url }, { lines, link }) {
    const texts = lines.map((line) => escapeEntities(writeLine(line)));
    return postJson(service, new URL(url), {
      // What a notification shows.
      text: texts[0],
      mrkdwn: false,
      blocks: [
        ...texts.map((text) => ({ type: "section", text: { type: "plain_text", text, emoji: false } })),
        { type: "context", elements: [{ type: "mrkdwn", text: `<${escapeEntities(link.url)}|${link.label}>` }] },
      ],
      unfurl_links: false,
      unfurl_media: false,
    });
  },
};
