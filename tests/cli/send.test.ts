import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonItems } from "@/cli/remote/json-items";
import { createAdmin, createGroup, joined, verdict } from "../support/fixtures";
import { serviceForFile } from "../support/scene";
import { commandForTest, folderForTest } from "./process";

const service = serviceForFile();

async function publisher() {
  const groupId = await createGroup(service);
  const admin = await createAdmin(service, [groupId]);
  const run = (...args) => commandForTest(service, service.operator.key, "send", ...args);
  return {
    groupId,
    run,
    line: (member, fields = {}) => JSON.stringify(joined(groupId, member, fields)),
    journal: () => admin.call("GET", "/journal?limit=1000"),
    async send(content, ...args) {
      const file = join(folderForTest(), "my events.json");
      writeFileSync(file, content);
      const command = run(file, ...args);
      return { code: await command.exited, stdout: command.stdout, stderr: command.stderr };
    },
  };
}

async function split(...chunks) {
  const items = [];
  for await (const item of jsonItems(chunks.map((chunk) => Buffer.from(chunk)))) items.push(item);
  return items;
}

test("objects come out as written, however the file is laid out and cut into chunks", async () => {
  const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: "grapheme" })), { minLength: 1 });
  const layout = fc.constantFrom(
    ["", "\n", ""],
    ["\uFEFF", "\r\n\r\n", "\r\n"],
    ["[\n", ",\n", "]"],
    ["[", ",", "]\n"],
  );
  const property = fc.asyncProperty(
    objects,
    layout,
    fc.nat(2),
    fc.nat(),
    async (values, [open, between, close], indent, cut) => {
      const sources = values.map((value) => JSON.stringify(value, null, indent));
      const bytes = Buffer.from(open + sources.join(between) + close);
      const items = await split(bytes.subarray(0, cut % bytes.length), bytes.subarray(cut % bytes.length));
      expect(items.map(({ source }) => source)).toEqual(sources);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test.each(
  [
    ['{}\r\n\r\n{"a":"b}\r\n{}', /^Line 3 \(event 2\): A string has no closing/],
    ['{}\r{"a":{}\r{}', /^Line 2 .*closing brace/],
    ["{}\nnull\n", /^Line 2 .*not "n"/],
    ["[\n{},\n{}", /^Line 3 .*cut short/],
    [`{"a":"${"x".repeat(2 ** 20)}`, /^Line 1 .*over 1 MiB/],
    [Buffer.from("\uFEFF{}", "utf16le"), /Save it as UTF-8/],
  ].map(([content, message]) => ({ content, message })),
)("a broken file is refused with $message", async ({ content, message }) => {
  await expect(split(content)).rejects.toThrow(message);
});

test("a file as Windows saves it is published with every digit", async () => {
  const { groupId, line, send, journal } = await publisher();
  const data = '{"user":{"id":2},"ref":9007199254740993}';
  const file = `\uFEFF${line(1)}\r\n\r\n{"type":"user.left","group_id":${groupId},"data":${data}}\r\n`;
  expect(await send(file)).toMatchObject({ code: 0, stdout: "Published 2 events.\n" });
  expect((await journal()).text).toContain(data);
});

test("a bad event far into a file is named, and nothing is published", async () => {
  const { line, send, journal } = await publisher();
  const lines = Array.from({ length: 1500 }, (_, index) => line(index === 1400 ? "someone" : index));
  const { code, stderr } = await send(`\n${lines.join("\n")}`);
  expect(code).toBe(1);
  expect(stderr).toContain("Line 1402 (event 1401): data.user.id: An id is a whole number.\nPublished nothing.");
  expect((await journal()).json.data).toEqual([]);
});

test("a refusal by the installation names its line and how to go on", async () => {
  const { line, send } = await publisher();
  const lines = Array.from({ length: 1003 }, (_, index) => line(index, { idempotency_key: `k${index % 1002}` }));
  const { code, stderr } = await send(lines.join("\n"));
  expect(code).toBe(1);
  expect(stderr).toMatch(/Line 1003 .*\nPublished the first 1000 events. .*--skip 1000/);
  const rest = await send(lines.slice(0, -1).join("\n"), "--skip", "1000", "--json");
  expect([rest.code, JSON.parse(rest.stdout)]).toEqual([0, { published: 2, error: null }]);
});

test("more than one request's worth of large events is split up", async () => {
  const { line, send } = await publisher();
  const large = line(1, { data: { user: { id: 1 }, note: "語".repeat(80_000) } });
  expect(await send(`[${Array(40).fill(large)}]`)).toMatchObject({ code: 0, stdout: "Published 40 events.\n" });
});

test("verdicts can come from standard input", async () => {
  const { groupId, run, journal } = await publisher();
  const command = run("-", "--verdicts");
  command.child.stdin.end(JSON.stringify(verdict(groupId), null, 2));
  expect(await command.exited).toBe(0);
  expect((await journal()).json.data.map(({ type }) => type)).toEqual(["spam.detected", "user.banned"]);
});

test("a long run shows its progress", async () => {
  const { line, run } = await publisher();
  const command = run("-");
  const feed = () => {
    command.child.stdin.write(`${line(1)}\n`.repeat(1000));
    return command.stderr;
  };
  await expect.poll(feed, { interval: 1000 }).toMatch(/^Published \d+000$/m);
  command.child.stdin.end();
  expect(await command.exited).toBe(0);
});

test("a missing or empty file is a failure", async () => {
  const { run, send } = await publisher();
  const missing = run(join(folderForTest(), "absent.json"), "--json");
  expect(await missing.exited).toBe(1);
  expect(JSON.parse(missing.stdout).error.message).toMatch(/^Can't read .*absent\.json/);
  expect(await send("\n")).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing to publish") });
});
