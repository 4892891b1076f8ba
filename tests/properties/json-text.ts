// JSON as text, since no JavaScript value holds every number, key order and escape that a publisher can write.
import fc from "fast-check";

const space = fc.constantFrom("", "", "", " ", "\n", "\r\n\t");
const token = (text) => fc.tuple(space, space).map(([before, after]) => ({ spaced: before + text + after, text }));

const piece = fc.oneof(
  fc.string({ unit: "binary", maxLength: 4 }).map((text) => JSON.stringify(text).slice(1, -1)),
  fc.nat(0xffff).map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`),
  fc.constantFrom(
    "\\u0000",
    "\\ud800",
    "\\\\",
    '\\"',
    "\\/",
    "\\n",
    " ",
    "{",
    "}",
    "]",
    ",",
    ":",
    "\u2028",
    "\uFEFF",
    "$&",
  ),
);
const string = fc.array(piece, { maxLength: 5 }).map((pieces) => `"${pieces.join("")}"`);
const number = fc.stringMatching(/^-?(0|[1-9]\d{0,25})(\.\d{1,25})?([eE][+-]?\d{1,3})?$/);
const key = fc.oneof(string, fc.constantFrom('"__proto__"', '"constructor"', '"2"', '"1"', '"data"'));

function enclose(open, items, close) {
  const join = (form) => open + items.map((item) => item[form]).join(",") + close;
  return { spaced: join("spaced"), text: join("text") };
}

/** `spaced` is as it may be published, and `text` is the same with no space between its tokens. */
export const { jsonText } = fc.letrec((tie) => ({
  jsonText: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(string, number, fc.constantFrom("true", "false", "null")).chain(token),
    fc.array(tie("jsonText"), { maxLength: 4 }).map((items) => enclose("[", items, "]")),
    fc.array(tie("member"), { maxLength: 4 }).map((members) => enclose("{", members, "}")),
  ),
  member: fc
    .tuple(key.chain(token), tie("jsonText"))
    .map(([name, value]) => ({ spaced: `${name.spaced}:${value.spaced}`, text: `${name.text}:${value.text}` })),
}));
