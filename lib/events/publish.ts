import { type Caller, requirePublisher } from "@/lib/accounts/access";
import { AppError } from "@/lib/platform/errors";
import { parseInput } from "@/lib/platform/input";
import { type JsonDocument, type RawMember, type RawMembers, rawMembers } from "@/lib/platform/raw-json";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import type { EventType } from "@/lib/protocol/events";
import { checkDataLimits, type Draft } from "./draft";
import { EVENT_DATA, KEY_SEPARATOR, newEvent, newVerdict, type Published } from "./schemas";
import { storeEvents } from "./store";

const MOST_IN_A_REQUEST = 1000;

const PUNISHMENTS: Partial<Record<string, EventType>> = { ban: "user.banned", kick: "user.kicked", mute: "user.muted" };

/** `raw` may be called only once `value` is known to be an object. */
type Drafter = (value: unknown, raw: () => RawMembers, path: PropertyKey[]) => Draft[];

async function publish(service: Service, caller: Caller, document: JsonDocument, drafter: Drafter): Promise<Published> {
  requirePublisher(caller);
  const isList = Array.isArray(document.value);
  const values = isList ? (document.value as unknown[]) : [document.value];
  if (values.length > MOST_IN_A_REQUEST) {
    throw new AppError(
      "too_large",
      text(
        `One request can hold at most ${MOST_IN_A_REQUEST} events, and this has ${values.length}.`,
        `Satu permintaan boleh mengandungi paling banyak ${MOST_IN_A_REQUEST} peristiwa, tetapi ini ada ${values.length}.`,
      ),
    );
  }
  // The source is read one object at a time, so the reading never passes an item that turns out to be no object.
  const sources = rawMembers(document.source);
  const drafts = values.flatMap((value, index) =>
    drafter(value, () => sources.next().value as RawMembers, isList ? [index] : []),
  );
  return { ids: await storeEvents(service, drafts) };
}

const draftEvent: Drafter = (value, raw, path) => {
  const event = parseInput(newEvent, value, path);
  const dataPath = [...path, "data"];
  const { source, depth } = raw().get("data") as RawMember;
  checkDataLimits(source, depth, dataPath);
  const { user } = parseInput(EVENT_DATA[event.type], (value as { data: unknown }).data, dataPath);
  const { type, group_id: groupId, created_at: createdAt, idempotency_key: idempotencyKey } = event;
  return [{ type, groupId, userId: user.id, data: source, createdAt, idempotencyKey, path }];
};

function memberOf(object: RawMember | undefined, name: string): RawMember | undefined {
  return object && (rawMembers(object.source).next().value as RawMembers).get(name);
}

const draftVerdict: Drafter = (value, raw, path) => {
  const verdict = parseInput(newVerdict, value, path);
  const given = raw();
  const draft = (type: EventType, fields: Record<string, RawMember | undefined>, keySuffix = ""): Draft => {
    const present = Object.entries(fields).filter(
      (field): field is [string, RawMember] => (field[1]?.source ?? "null") !== "null",
    );
    const data = `{${present.map(([name, { source }]) => `"${name}":${source}`).join(",")}}`;
    checkDataLimits(data, 1 + Math.max(...present.map(([, { depth }]) => depth)), path);
    const idempotencyKey = verdict.idempotency_key && verdict.idempotency_key + keySuffix;
    return {
      type,
      groupId: verdict.group_id,
      userId: verdict.user.id,
      data,
      createdAt: verdict.created_at,
      idempotencyKey,
      path,
    };
  };
  const [user, message, decision] = [given.get("user"), given.get("message"), given.get("decision")];

  if (verdict.mode === "monitor") {
    parseInput(EVENT_DATA["message.suspicious"], value, path);
    return [draft("message.suspicious", { user, message, decision })];
  }
  const detected = draft("spam.detected", { user, message, decision });
  const punishment = PUNISHMENTS[verdict.decision.action ?? "none"];
  if (!punishment) return [detected];
  const fields = {
    user,
    actor: given.get("actor"),
    until: given.get("until"),
    reason: memberOf(decision, "reason"),
    message: { source: `{"id":${memberOf(message, "id")?.source}}`, depth: 1 },
  };
  return [detected, draft(punishment, fields, `${KEY_SEPARATOR}punishment`)];
};

export function publishEvents(service: Service, caller: Caller, document: JsonDocument): Promise<Published> {
  return publish(service, caller, document, draftEvent);
}

export function publishVerdicts(service: Service, caller: Caller, document: JsonDocument): Promise<Published> {
  return publish(service, caller, document, draftVerdict);
}
