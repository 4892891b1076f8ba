import fc from "fast-check";
import { expect, test } from "vitest";
import { plainText, quote, writeLine } from "../../lib/delivery/chat/message";
import { newWatch, observe, raidOf, tellEvents, tellRaid, timeToTell } from "../../lib/delivery/chat/watch";
import { wordCounts, wordEvent, wordRaid } from "../../lib/delivery/chat/wording";
import { EVENT_TYPES } from "../../lib/protocol/events";

const START = 1_800_000_000_000;
const SLOWEST_GAP_MS = 3200;

/** Takes a turn every 100 ms of a clock of its own, and gives each message as its second, kind and size. */
function simulate(events, raidsOnly = false) {
  const [watch, rules, messages] = [newWatch(), { raidsOnly, threshold: 20, windowMs: 60_000 }, []];
  const coming = events.map(([second, type], index) => {
    const at = START + second * 1000;
    return { position: index + 1, group: 1, type, happenedAt: at, storedAt: at };
  });
  let [waiting, opensAt] = [[], 0];
  for (let now = START; coming.length + waiting.length > 0; now += 100) {
    while (coming[0]?.storedAt <= now) {
      observe(watch, rules, coming[0], now);
      waiting.push(coming.shift());
    }
    waiting = waiting.filter((delivery) => timeToTell(watch, rules, delivery, now) !== "never");
    const ready = waiting.filter((delivery) => timeToTell(watch, rules, delivery, now) <= now);
    if (ready.length === 0 || now < opensAt) continue;
    const raid = ready.map((delivery) => raidOf(watch, delivery)).find(Boolean);
    const told = ready.filter((delivery) => raidOf(watch, delivery) === raid);
    const kind = raid ? tellRaid(raid, told, now) : (tellEvents(watch, now) ?? "events");
    messages.push({ second: (now - START) / 1000, kind, size: told.length });
    waiting = waiting.filter(
      (delivery) => !told.includes(delivery) || (kind !== "summary" && delivery.position === raid?.carrier),
    );
    opensAt = now + SLOWEST_GAP_MS;
  }
  return messages;
}

const stream = (count, seconds, typeOf, from = 0) =>
  Array.from({ length: count }, (_, index) => [from + (index * seconds) / count, typeOf(index)]);
const joins = () => "user.joined";
const kinds = (messages) => messages.map(({ kind }) => kind);

test("500 joins and bans in a minute make a handful of messages, with the alert within 5 seconds", () => {
  const events = stream(500, 60, (index) => (index % 6 === 5 ? "user.banned" : "user.joined"));
  const twentiethJoin = events.filter(([, type]) => type === "user.joined")[19][0];
  expect(kinds(simulate(events, true))).toEqual(["alert", "update", "summary"]);
  expect(kinds(simulate(events))).toEqual(["events", "alert", "update", "summary"]);
  expect(simulate(events)[1].second - twentiethJoin).toBeLessThan(5);
});

test("a long raid is updated at most once a minute, and a later one gets its own alert", () => {
  const messages = simulate([...stream(300, 300, joins), ...stream(20, 1, joins, 900)], true);
  expect(kinds(messages)).toEqual(["alert", ...Array(5).fill("update"), "summary", "alert", "summary"]);
  for (const index of [1, 2, 3, 4, 5])
    expect(messages[index].second - messages[index - 1].second).toBeGreaterThanOrEqual(60);
});

test("a burst that is no raid becomes digests, and a trickle is told at once", () => {
  const digests = simulate(stream(500, 60, () => "user.banned"));
  expect(digests.length).toBeLessThanOrEqual(6);
  expect(digests.reduce((sum, { size }) => sum + size, 0)).toBe(500);
  expect(simulate(stream(5, 200, joins)).map(({ second }) => second)).toEqual([0, 40, 80, 120, 160]);
  expect(simulate(stream(100, 330, joins), true)).toEqual([]);
});

test("whatever a member writes stays one short, inert line", () => {
  const piece = fc.oneof(
    fc.constantFrom("@", "<", "`", "://", "a.io", "\n", "\u202e", "😀", "\ud83d", "\0"),
    fc.string(),
  );
  const property = fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
    const shown = writeLine([quote(pieces.join(""), 48)]);
    expect(shown).not.toMatch(/[@<>`\p{Cc}\p{Cs}\u202e]|:\/\/|\w\.[a-z]{2}|^$/u);
    expect(shown.length).toBeLessThanOrEqual(48);
  });
  fc.assert(property, { seed: 7 });
});

test.each(["en", "ms"])("the longest messages fit Discord's 2,000 characters in %s", (locale) => {
  const long = "*".repeat(5000);
  const link = { label: "Open the log", url: `https://${"h".repeat(253)}/deliveries?endpoint_id=${"e".repeat(60)}` };
  const counts = Object.fromEntries(EVENT_TYPES.map((type) => [type, 9_999_999]));
  const raid = wordRaid("update", wordCounts(long, counts, locale), START, locale);
  const member = { id: "9".repeat(50), first_name: long };
  const data = JSON.stringify({
    user: member,
    actor: member,
    reason: long,
    message: { text: long },
    decision: { score: 1 },
  });
  const event = wordEvent({ type: "message.suspicious", groupName: long, data }, locale);
  for (const lines of [Array(5).fill(raid), Array(5).fill(event[0]), event]) {
    expect(plainText({ lines, link }).length).toBeLessThanOrEqual(1900);
  }
  expect(writeLine(raid)).toContain(locale === "ms" ? "9,999,999 disekat" : "9,999,999 banned");
});
