import { z } from "zod";
import { eventType, flag, groupId, label, numeric, oneOf, storableText } from "@/lib/platform/fields";
import { saying } from "@/lib/platform/input";
import { type Text, text } from "@/lib/platform/text";
import { ENDPOINT_KINDS } from "./kinds";
import { LONGEST_URL } from "./url";

const MOST_HEADERS = 20;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const HEADER_VALUE = /^[\t\x20-\x7e]+$/;
const RESERVED_HEADER =
  /^(x-telm-.*|webhook-.*|content-(type|length|encoding)|user-agent|host|connection|keep-alive|transfer-encoding|te|trailer|upgrade|expect|proxy-.*)$/i;

function findHeaderProblem(name: string, value: string, earlier: Set<string>): Text | undefined {
  if (!HEADER_NAME.test(name)) {
    return text(
      "A header's name is one word of letters, digits and hyphens.",
      "Nama pengepala ialah satu perkataan daripada huruf, digit dan tanda sempang.",
    );
  }
  if (RESERVED_HEADER.test(name))
    return text("Telm sets this header itself.", "Telm menetapkan pengepala ini sendiri.");
  if (earlier.has(name.toLowerCase()))
    return text("This header is listed twice.", "Pengepala ini disenaraikan dua kali.");
  if (!HEADER_VALUE.test(value)) {
    return text(
      "A header's value is one line of plain ASCII text.",
      "Nilai pengepala ialah satu baris teks ASCII biasa.",
    );
  }
  return undefined;
}

const headers = z
  .record(z.string().trim(), z.union([z.string(), z.number()]).transform(String).pipe(z.string().trim().max(4096)))
  .superRefine((given, context) => {
    const entries = Object.entries(given);
    if (entries.length > MOST_HEADERS) {
      const tooMany = text(
        `An endpoint can have at most ${MOST_HEADERS} custom headers.`,
        `Satu titik akhir boleh mempunyai paling banyak ${MOST_HEADERS} pengepala tersuai.`,
      );
      context.addIssue({ code: "custom", ...saying(tooMany) });
      return;
    }
    const earlier = new Set<string>();
    for (const [name, value] of entries) {
      const problem = findHeaderProblem(name, value, earlier);
      if (problem) context.addIssue({ code: "custom", path: [name.slice(0, 100)], ...saying(problem) });
      earlier.add(name.toLowerCase());
    }
  })
  .describe("Sent with every request. The values are stored like secrets and shown masked.");

function distinct<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}

const events = z
  .array(eventType)
  .refine(
    (types) => types.length > 0,
    saying(text("Choose at least one event type.", "Pilih sekurang-kurangnya satu jenis peristiwa.")),
  )
  .transform(distinct);

const groupIds = z
  .array(groupId)
  .max(10_000)
  .refine(
    (ids) => ids.length > 0,
    saying(
      text(
        "Choose at least one group, or leave the list out to get all your groups.",
        "Pilih sekurang-kurangnya satu kumpulan, atau abaikan senarai ini untuk menerima semua kumpulan anda.",
      ),
    ),
  )
  .transform(distinct)
  .describe("Null means all the owner's groups, later ones included.");

export const endpointChange = z.strictObject({
  url: storableText
    .trim()
    .min(1)
    .max(LONGEST_URL)
    .nullish()
    .describe("Required, except for a test inbox and a Telegram chat."),
  events: events.nullish(),
  group_ids: groupIds.nullish(),
  description: label(500).nullish(),
  headers: headers.nullish(),
  rate_limit: numeric(z.number().min(0.001).max(1_000_000)).nullish().describe("Requests a second."),
  chat_id: groupId.nullish().describe("Required for a Telegram endpoint: a chat that both you and the bot are in."),
  raids_only: flag.nullish().describe("For a chat: announce raids and nothing else."),
  raid_threshold: numeric(z.number().int().min(2).max(1000))
    .nullish()
    .describe("For a chat: this many joins or detections in one group are a raid. 20 unless told."),
  raid_window_seconds: numeric(z.number().int().min(1).max(3600))
    .nullish()
    .describe("For a chat: the time that they must come within. 60 unless told."),
});

export const newEndpoint = endpointChange.extend({
  events,
  kind: oneOf(ENDPOINT_KINDS)
    .nullish()
    .describe(
      "`webhook` unless told. An `inbox` has no URL: the service receives and verifies its requests itself. The others are chats, which get readable messages.",
    ),
});
