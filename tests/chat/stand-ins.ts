import { receiverForTest } from "../support/scene";

export const SECRET_PART = "s3cretPathT0ken";

/** `judge` gives a refusal, or nothing for a message that the service would post. */
async function startChatService(path, judge, success, read) {
  const receiver = await receiverForTest((request) => {
    const within = (ms) => chat.messages.filter(({ at }) => at > request.at - ms).length;
    const refusal = chat.scripted.shift() ?? judge(request, within);
    if (!refusal) chat.messages.push({ ...request.json, at: request.at, query: request.url.split("?")[1] });
    else chat.refused++;
    return refusal ?? success;
  });
  const chat = {
    url: `http://127.0.0.1:${receiver.port}${path}/${SECRET_PART}`,
    messages: [],
    /** Answers for the next requests. */
    scripted: [],
    refused: 0,
    texts: () => chat.messages.map(read),
  };
  return chat;
}

const slackTexts = ({ blocks }) => blocks.map((block) => (block.text ?? block.elements[0]).text);

/** An incoming webhook: a message a second, 50 blocks, and from 1 to 3,000 characters in each. */
export function startSlack() {
  const judge = ({ json }, within) => {
    if (within(1000) >= 1) return { status: 429, headers: { "retry-after": "1" }, body: "rate_limited" };
    const isValid = json.blocks.length <= 50 && slackTexts(json).every(({ length }) => length >= 1 && length <= 3000);
    return isValid ? undefined : { status: 400, body: "invalid_blocks" };
  };
  return startChatService("/services/T0/B0", judge, { status: 200, body: "ok" }, (json) => slackTexts(json).join("\n"));
}

export const discordFlood = (seconds) => ({
  status: 429,
  body: JSON.stringify({ message: "You are being rate limited.", retry_after: seconds, global: false }),
});

/** A webhook: 5 messages in 2 seconds, 30 a minute, and 2,000 characters in each. */
export function startDiscord() {
  const judge = ({ json }, within) => {
    if (within(2000) >= 5 || within(60_000) >= 30) return discordFlood(2);
    return json.content.length <= 2000
      ? undefined
      : { status: 400, body: '{"message":"Invalid Form Body","code":50035}' };
  };
  return startChatService("/api/webhooks/1", judge, { status: 200, body: '{"id":"1"}' }, ({ content }) => content);
}
