import { readFileSync } from "node:fs";
import { createEndpoint } from "../support/fixtures";
import { expect, expectAccessible, test } from "./harness";

test("the endpoint's page grades its receiver, and has the examples to copy", async ({ page, admin, receiver }) => {
  const { id } = await createEndpoint(admin, { url: receiver.url });
  await page.goto(`/endpoints/${id}?tab=receiver`);
  await page.getByRole("button", { name: "Run the check-up" }).click();
  await expect(page.getByText("The receiver needs fixing")).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Wrong signature" })).toContainText(
    /Accepts forged requests.*Fix: Check X-Telm-Signature/,
  );

  const files = { Express: "express.mjs", "Next.js": "route.js", Python: "receiver.py", PHP: "receiver.php" };
  for (const [name, file] of Object.entries(files)) {
    await page.getByRole("tab", { name }).click();
    await page.getByRole("button", { name: new RegExp(`^Copy .*${file}`) }).click();
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toBe(readFileSync(`examples/receivers/${file}`, "utf8"));
  }
  await expectAccessible(page);
});

test("the API reference shows every operation and event, and asks no other host", async ({ page, admin, service }) => {
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto("/reference");
  const { paths, webhooks } = await admin.get("/openapi.json");
  const listed = (await page.locator("summary").allTextContents()).join("\n");
  for (const { summary } of [...Object.values(paths), ...Object.values(webhooks)].flatMap(Object.values)) {
    expect(listed).toContain(summary.replaceAll("`", ""));
  }

  await page.getByText("Publish an engine's verdicts").click();
  await expect(page.locator("#publishVerdicts").getByText("decision.action", { exact: true })).toBeVisible();
  await expect(page.locator("#publishVerdicts")).toContainText("NewVerdict | array<NewVerdict>");
  await page.locator("#publishVerdicts").getByRole("link", { name: "Member" }).first().click();
  await expect(page.locator("#object-Member").getByText("first_name")).toBeVisible();
  await expectAccessible(page);
  expect([...origins]).toEqual([service.url]);
});
