import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ROUTES } from "@/lib/api/routes";
import { standardSignature, telmSignature } from "@/lib/protocol/signature";

const read = (file) => readFileSync(file, "utf8");

test("the docs list every route", () => {
  const page = read("docs/api.md");
  const routes = Object.values(ROUTES).flatMap((list) => list.map(({ method, path }) => `\`${method} ${path}\``));
  expect(routes.filter((route) => !page.includes(route))).toEqual([]);
});

test.for(["lib/platform/settings.ts", "lib/platform/telegram-settings.ts", "inngest/settings.ts"])(
  "the docs list every setting in %s",
  (file) => {
    const page = read("docs/settings.md");
    const names = read(file).match(/(?<=^ +)[A-Z_]+(?=: )/gm);
    expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
  },
);

test("the test vector in the docs is right", () => {
  const field = (name) => read("docs/receiving.md").match(new RegExp(`^${name}  +(.+)$`, "m"))[1];
  const [secret, timestamp, body] = ["secret", "timestamp", "body"].map(field);
  expect(telmSignature(secret, timestamp, body)).toBe(field("X-Telm-Signature"));
  expect(standardSignature(secret, JSON.parse(body).id, timestamp, body)).toBe(field("webhook-signature"));
});
