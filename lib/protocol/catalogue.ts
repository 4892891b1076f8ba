import type { EventData, EventType, Member, PingData } from "./events";

/** Telegram gives no chat, member or message the id 0, so a receiver that acts on a sample harms nobody. */
export const SAMPLE_ID = 0;

const user: Member = { id: SAMPLE_ID, username: "sample_member", first_name: "Sample", last_name: "Member" };
const actor: Member = { id: SAMPLE_ID, username: "sample_admin", first_name: "Sample", last_name: "Admin" };
const message = { id: SAMPLE_ID, text: "Double your coins in one day! Message me now" };

export const CATALOGUE: { [Type in EventType]: { description: string; sample: EventData[Type] } } = {
  "spam.detected": {
    description: "The engine marked a message as spam.",
    sample: { user, message, decision: { score: 0.97, reason: "Investment scam", action: "ban" } },
  },
  "message.suspicious": {
    description: "A detection in monitor mode, with no action taken.",
    sample: { user, message, decision: { score: 0.64, reason: "Resembles known scams" } },
  },
  "user.banned": {
    description: "A member was banned.",
    sample: { user, actor, reason: "Investment scam" },
  },
  "user.kicked": {
    description: "A member was removed, and may join again.",
    sample: { user, actor, reason: "Did not pass the entry check" },
  },
  "user.muted": {
    description: "A member lost the right to send messages.",
    sample: { user, actor, reason: "Flooding", until: "2030-01-01T00:00:00.000Z" },
  },
  "user.joined": { description: "A member joined the group.", sample: { user } },
  "user.left": { description: "A member left the group.", sample: { user } },
};

export const PING_DATA: PingData = { test: true, message: "Ping from Telm Webhooks" };
