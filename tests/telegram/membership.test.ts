import { expect, test } from "vitest";
import { eventOf } from "../../lib/telegram/membership";

const [user, admin, engine] = [{ id: 1 }, { id: 2 }, { id: 3 }];
const STATES = {
  muted: { status: "restricted", is_member: true, can_send_messages: false, until_date: 0 },
  limited: { status: "restricted", is_member: true, can_send_messages: true, until_date: 0 },
  "muted and out": { status: "restricted", is_member: false, can_send_messages: false, until_date: 0 },
};

function change(before, after, from, fields = {}) {
  const state = (name) => ({ user, ...(STATES[name] ?? { status: name }) });
  return { from, old_chat_member: state(before), new_chat_member: { ...state(after), ...fields } };
}

test.each([
  ["left", "member", user, "user.joined"],
  ["left", "administrator", admin, "user.joined"],
  ["kicked", "member", admin, "user.joined"],
  ["muted and out", "muted", user, "user.joined"],
  ["left", "member", engine, "user.joined"],
  ["member", "left", user, "user.left"],
  ["creator", "left", user, "user.left"],
  ["muted", "muted and out", user, "user.left"],
  ["member", "left", admin, "user.kicked"],
  ["member", "kicked", admin, "user.banned"],
  ["left", "kicked", admin, "user.banned"],
  ["member", "muted", admin, "user.muted"],
  ["limited", "muted", admin, "user.muted"],
  ["administrator", "muted", admin, "user.muted"],
  ["member", "limited", admin, undefined],
  ["muted", "muted", admin, undefined],
  ["muted", "member", admin, undefined],
  ["kicked", "kicked", admin, undefined],
  ["kicked", "left", admin, undefined],
  ["left", "muted and out", admin, undefined],
  ["member", "administrator", admin, undefined],
  ["administrator", "member", admin, undefined],
  ["member", "kicked", engine, undefined],
  ["member", "left", engine, undefined],
  ["member", "muted", engine, undefined],
])("%s to %s by %o is %s", (before, after, from, type) => {
  expect(eventOf(change(before, after, from), [engine.id])?.type).toBe(type);
});

test("`until` is a punishment's end: absent when permanent, and never a subscription's", () => {
  const until = (after, until_date) => eventOf(change("left", after, admin, { until_date }), []).data.until;
  expect(until("kicked", 1_800_000_000)).toBe("2027-01-15T08:00:00.000Z");
  expect(until("kicked", 0)).toBeUndefined();
  expect(until("member", 1_800_000_000)).toBeUndefined();
});
