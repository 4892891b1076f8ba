// Schemas for the values that people type, each accepting the plausible spellings and giving the clean one.
import { z } from "zod";
import { EVENT_TYPES } from "@/lib/protocol/events";
import { refuse, saying } from "./input";
import { text } from "./text";

const LARGEST_CHAT_ID = 2 ** 52;

/** Postgres text can hold neither a NUL nor half of a surrogate pair. */
export const storableText = z
  .string()
  .refine(
    (value) => !value.includes("\0") && value.isWellFormed(),
    saying(
      text("This contains a character that can't be stored.", "Ini mengandungi aksara yang tidak boleh disimpan."),
    ),
  );

export function label(maxLength: number): z.ZodString {
  return storableText.trim().max(maxLength);
}

export function oneOf<const Value extends string>(values: readonly Value[]): z.ZodType<Value> {
  return z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(values));
}

export const eventType = oneOf(EVENT_TYPES);

/** Forms and query strings can only send text. */
export function numeric(schema: z.ZodNumber): z.ZodType<number> {
  return z.preprocess((value) => {
    // Editors and chat apps turn a leading hyphen into a minus sign or a dash.
    const typed = typeof value === "string" ? value.trim().replace(/^[−–]/, "-") : "";
    return /^[-+]?\d+(\.\d+)?$/.test(typed) ? Number(typed) : value;
  }, schema);
}

export const flag = z.preprocess(
  (value) => (typeof value === "string" && /^(true|false)$/i.test(value) ? value.toLowerCase() === "true" : value),
  z.boolean(),
);

export const telegramId = numeric(z.number().int());

export const groupId = numeric(
  z
    .number()
    .refine(
      (id) => Number.isInteger(id) && id !== 0 && Math.abs(id) <= LARGEST_CHAT_ID,
      saying(
        text(
          "A group's id is a whole number of up to 52 bits other than 0, such as -1001234567890.",
          "ID kumpulan ialah nombor bulat sehingga 52 bit selain 0, contohnya -1001234567890.",
        ),
      ),
    )
    .meta({ type: "integer", description: "A Telegram chat id. It may also be sent as a string." }),
);

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .refine(
    (value) => z.regexes.html5Email.test(value),
    saying(text("This is not an e-mail address.", "Ini bukan alamat e-mel.")),
  )
  .meta({ format: "email" });

// A space stands for the offset's plus sign too, since that is what a query string makes of one.
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?(?: ?(Z|UTC)|( ?[+-]| )(\d\d):?(\d\d)?)?)?$/i;
const strictTime = z.iso.datetime({ offset: true });

export const time = z
  .string()
  .transform((value, context): Date => {
    const [, date, clock, seconds = ":00", utc, sign, hours, minutes = "00"] = TIME.exec(value.trim()) ?? [];
    if (date && !utc && !sign) {
      return refuse(
        context,
        text(
          "This time has no UTC offset, so it could mean many moments. Write it like 2027-01-15T08:00:00Z or 2027-01-15T16:00:00+08:00.",
          "Masa ini tiada ofset UTC, jadi maksudnya tidak pasti. Tulis seperti 2027-01-15T08:00:00Z atau 2027-01-15T16:00:00+08:00.",
        ),
      );
    }
    const offset = utc ? "Z" : `${sign?.trim() || "+"}${hours}:${minutes}`;
    const clean = `${date}T${clock}${seconds.replace(",", ".")}${offset}`;
    const moment = new Date(clean);
    const year = moment.getUTCFullYear();
    if (strictTime.safeParse(clean).success && year >= 1970 && year <= 9999) return moment;
    return refuse(
      context,
      text(
        "This is not an RFC 3339 time from 1970 on, such as 2027-01-15T08:00:00Z.",
        "Ini bukan masa RFC 3339 dari tahun 1970 ke atas, seperti 2027-01-15T08:00:00Z.",
      ),
    );
  })
  .meta({ format: "date-time" });

/** A time in a reply. */
export const timeText = z.string().meta({ format: "date-time" });
