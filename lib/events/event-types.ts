import { z } from "zod";
import { type Caller, requireAccount } from "@/lib/accounts/access";
import { parseInput } from "@/lib/platform/input";
import { decodeCursor, numberCursor, type Page, pageQuery, toPage } from "@/lib/platform/paging";
import { CATALOGUE } from "@/lib/protocol/catalogue";
import { EVENT_TYPES } from "@/lib/protocol/events";

export const eventTypeView = z
  .object({
    type: z.enum(EVENT_TYPES),
    description: z.string(),
    sample: z.looseObject({}).describe("An example of `data`."),
  })
  .meta({ id: "EventType" });

export function listEventTypes(caller: Caller, query: unknown): Page<z.infer<typeof eventTypeView>> {
  requireAccount(caller);
  const { cursor, limit } = parseInput(pageQuery, query);
  return toPage(
    EVENT_TYPES.slice(decodeCursor(cursor, numberCursor)?.[0]),
    limit,
    (type) => ({ type, description: CATALOGUE[type].description, sample: { ...CATALOGUE[type].sample } }),
    (type) => [EVENT_TYPES.indexOf(type) + 1],
  );
}
