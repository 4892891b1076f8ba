// These check `data` and never rewrite it: what is stored is the text that was published.
import { z } from "zod";
import { eventType, groupId, oneOf, storableText, time } from "@/lib/platform/fields";
import { saying } from "@/lib/platform/input";
import { text } from "@/lib/platform/text";
import type { EventType } from "@/lib/protocol/events";

const id = z
  .union([z.number(), z.string()])
  .refine(
    (value) => (typeof value === "number" ? Number.isInteger(value) : /^\s*-?\d+\s*$/.test(value)),
    saying(text("An id is a whole number.", "ID ialah nombor bulat.")),
  )
  .describe("A whole number, or its digits as a string.");

const optionalText = z.string().nullish();

const member = z
  .object({
    id,
    username: optionalText,
    first_name: optionalText,
    last_name: optionalText,
    is_bot: z.boolean().nullish(),
  })
  .meta({ id: "Member" });

const message = z.object({ id, text: optionalText }).meta({ id: "Message" });

const score = z.number().min(0).max(1);
const decision = z.object({ score: score.nullish(), reason: optionalText, action: optionalText });

const membership = z.object({ user: member, actor: member.nullish() });
const punishment = membership.extend({
  reason: optionalText,
  until: time.nullish().describe("Absent when permanent."),
});
const detection = z.object({ user: member, message, decision });

export const EVENT_DATA = {
  "spam.detected": detection,
  "message.suspicious": detection.extend({ decision: decision.extend({ score }) }),
  "user.banned": punishment,
  "user.kicked": punishment,
  "user.muted": punishment,
  "user.joined": membership,
  "user.left": membership,
} satisfies Record<EventType, z.ZodType>;

/** Keys that the service derives contain this control character. Publishers' keys can't, so the two never collide. */
export const KEY_SEPARATOR = "\u001f";

const idempotencyKey = storableText
  .min(1)
  .max(255)
  .refine(
    (key) => !key.includes(KEY_SEPARATOR),
    saying(text("A key can't contain this control character.", "Kunci tidak boleh mengandungi aksara kawalan ini.")),
  );

const publishing = {
  group_id: groupId,
  created_at: time.nullish().describe("When it happened; now unless told."),
  idempotency_key: z
    .preprocess((key) => (Number.isSafeInteger(key) ? String(key) : key), idempotencyKey)
    .nullish()
    .describe("Unique within the group. A repeat returns the first id and sends nothing."),
};

export const newEvent = z
  .strictObject({
    type: eventType,
    ...publishing,
    data: z.object({}).describe("The type's object, as under `webhooks`. Other fields pass through."),
  })
  .meta({ id: "NewEvent" });

export const newVerdict = z
  .strictObject({
    ...publishing,
    user: member,
    message,
    decision: decision.extend({ action: oneOf(["ban", "kick", "mute", "delete", "none"]).nullish() }),
    mode: oneOf(["enforce", "monitor"]).nullish().describe("`enforce` unless told."),
    actor: member.nullish(),
    until: time.nullish(),
  })
  .meta({ id: "NewVerdict" });

export const published = z.object({ ids: z.array(z.string()) });
export type Published = z.infer<typeof published>;
