import { type Destination, postJson } from "./destination";
import { writeLine } from "./message";

const SUPPRESS_EMBEDS = 1 << 2;

/** A channel's webhooks take 30 messages a minute, of 2,000 characters each. */
export const discord: Destination = {
  gapMs: 2500,
  async send(service, address, { lines, link }) {
    const url = new URL(address.url);
    // Without this, Discord reports success before it knows whether the message was saved.
    url.searchParams.set("wait", "true");
    const texts = lines.map((line) => writeLine(line, (quoted) => `\`${quoted}\``));
    const answer = await postJson(service, url, {
      content: [...texts, `${link.label}: <${link.url}>`].join("\n"),
      allowed_mentions: { parse: [] },
      flags: SUPPRESS_EMBEDS,
    });
    if (answer.result.statusCode !== 429) return answer;
    const [, seconds] = /"retry_after":\s*([\d.]+)/.exec(answer.result.body.toString()) ?? [];
    return { ...answer, waitSeconds: Number(seconds) || undefined };
  },
};
