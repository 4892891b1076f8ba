import { exec } from "node:child_process";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { createEndpoint, joined, verdict } from "../support/fixtures";
import { expect, expectAccessible, test } from "./harness";

const rowsOf = (page) => page.getByRole("table", { name: "Deliveries" }).locator("tbody tr");
const joins = (groupId, count, first = 1) =>
  Array.from({ length: count }, (_, index) => joined(groupId, first + index));

async function settled(admin, status, count) {
  const list = async () => (await admin.get(`/deliveries?status=${status}&limit=1000`)).data;
  await expect.poll(async () => (await list()).length).toBe(count);
  return list();
}

test("a failed delivery shows why, copies as curl, and is replayed", async ({ page, service, admin, receiver }) => {
  receiver.answer = { status: 500, headers: { "x-trace": "t-1" }, body: "<b>database is down</b>" };
  await createEndpoint(admin, { url: `${receiver.url}?a='b'&c[]=$HOME`, description: "Moderation bot" });
  const message = { id: 1, text: "it's $(echo run) `echo run` \\n 100%s \u007f <img src=x> Иван" };
  await service.operator.post("/verdicts", verdict(admin.groupId, { message, decision: {} }));
  const [{ id }] = await settled(admin, "failed", 1);

  await page.goto("/deliveries");
  await expect(rowsOf(page)).toContainText([/@spammer.*<img src=x> Иван.*Moderation bot.*Gophers.*Failed/]);
  await expectAccessible(page);
  await rowsOf(page).getByRole("link").click();
  await expect(page).toHaveURL(`/deliveries/${id}`);
  await page.reload();
  const drawer = page.getByRole("dialog");
  await expect(drawer.getByRole("alert")).toContainText("The receiver failed while handling the request. Look in");
  await expect(drawer.getByRole("listitem")).toHaveCount(6);
  const newest = drawer.getByRole("listitem").first();
  await newest.getByText("Request and response headers").click();
  for (const shown of [
    "Attempt 6",
    "HTTP 500",
    "127.0.0.1",
    "<b>database is down</b>",
    "x-trace: t-1",
    "X-Telm-Attempt: 6",
  ]) {
    await expect(newest).toContainText(shown, { useInnerText: true });
  }
  await expectAccessible(page);

  await newest.getByRole("button", { name: "Copy as curl" }).click();
  await promisify(exec)(await page.evaluate(() => navigator.clipboard.readText()), { env: { PATH: process.env.PATH } });
  const [sent, copied] = receiver.requests.slice(5);
  expect([copied.url, copied.body]).toEqual([sent.url, sent.body]);
  expect(copied.headers["x-telm-signature"]).toBe(sent.headers["x-telm-signature"]);

  receiver.answer = 200;
  await drawer.getByRole("button", { name: "Replay" }).click();
  await expect(page.getByText("Queued to be sent again.")).toBeVisible();
  await expect(drawer).toContainText("Delivered: the receiver accepted it.");
  await drawer.getByRole("button", { name: "Replay" }).click();
  await expect(page.getByRole("dialog", { name: "This was already delivered" })).toContainText("removes duplicates");
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL("/deliveries");
  await expect(rowsOf(page)).toContainText(["Delivered"]);
});

test("the log's page needs at most 250 kB of compressed JavaScript", async ({ page, admin }) => {
  const endpoint = await createEndpoint(admin, { kind: "inbox" });
  await admin.post(`/endpoints/${endpoint.id}/test`);
  await page.goto("/deliveries");
  await rowsOf(page).getByRole("link").click();
  await expect(page.getByRole("figure", { name: "Request body" })).toBeVisible();
  const bytes = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .filter(({ name }) => new URL(name).pathname.endsWith(".js"))
      .reduce((total, { encodedBodySize }) => total + encodedBodySize, 0),
  );
  console.log(`The log's page loaded ${Math.round(bytes / 1000)} kB of JavaScript.`);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThanOrEqual(250_000);
});

test.describe("in Kuala Lumpur", () => {
  test.use({ locale: "en-MY", timezoneId: "Asia/Kuala_Lumpur" });

  test("a delivery has the local time beside UTC, and leads to its event", async ({ page, service, admin }) => {
    await createEndpoint(admin, { kind: "inbox" });
    await service.operator.post("/events", joined(admin.groupId));
    const [{ id, event_id: eventId, created_at: createdAt }] = await settled(admin, "succeeded", 1);
    const local = new Date(Date.parse(createdAt) + 8 * 3_600_000);
    const clock = `${local.getUTCHours() % 12 || 12}${createdAt.slice(13, 19)}`;

    await page.goto(`/deliveries/${id}`);
    const drawer = page.getByRole("dialog");
    await expect(drawer.locator("time").first()).toHaveText(
      new RegExp(`^${local.getUTCDate()} \\w+ \\d{4}, ${clock}.*${createdAt.slice(11, 19)} UTC$`),
    );
    await drawer.getByRole("link", { name: eventId }).click();
    await expect(page).toHaveURL(`/events?event=${eventId}`);
    await expect(drawer.getByRole("listitem")).toHaveText([/Test inbox.*Delivered/]);
  });
});

test("filters live in the address, and the export follows them", async ({ page, service, admin, receiver }) => {
  await createEndpoint(admin, { url: receiver.url });
  await service.operator.post("/events", joins(admin.groupId, 3));
  await service.operator.post("/verdicts", verdict(admin.groupId));
  await settled(admin, "succeeded", 5);

  await page.goto("/deliveries");
  await expect(rowsOf(page)).toHaveCount(5);
  await page.getByRole("searchbox").fill("@SPAMMER");
  await expect(rowsOf(page)).toHaveCount(2);
  await page.getByRole("button", { name: "More filters" }).click();
  await page.getByLabel("Event type").selectOption("spam.detected");
  await expect(page).toHaveURL(/q=(@|%40)SPAMMER&type=spam.detected/);
  await page.reload();
  await expect(rowsOf(page)).toContainText(["Buy now"]);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export CSV" }).click(),
  ]);
  expect((await text(await download.createReadStream())).trim().split("\r\n").slice(1)).toEqual([
    expect.stringContaining("Buy now"),
  ]);

  await page.getByLabel("Before").fill("2020-01-01T00:00");
  await expect(page.getByText("No delivery matches")).toBeVisible();
  await page.getByLabel("Telegram user id").fill("abc");
  await expect(page.getByLabel("Telegram user id")).toHaveAccessibleDescription("This must be a number.");
  await expect(page.getByText("No delivery matches")).toBeHidden();
  await page.getByRole("button", { name: "Clear" }).click();
  await expect(rowsOf(page)).toHaveCount(5);
});

test("rows change in place, new ones wait to be shown, and arrow keys cross pages", async ({
  page,
  service,
  admin,
  receiver,
}) => {
  const endpoint = await createEndpoint(admin, { url: receiver.url });
  await admin.post(`/endpoints/${endpoint.id}/pause`);
  await page.goto("/deliveries");
  await expect(page.getByText("No deliveries yet")).toBeVisible();
  await service.operator.post("/events", joins(admin.groupId, 51));
  await expect(rowsOf(page)).toHaveCount(50);
  const first = rowsOf(page).first();
  const [place, id] = [await first.boundingBox(), await first.getAttribute("id")];

  await service.operator.post("/events", joins(admin.groupId, 2, 100));
  await admin.post(`/endpoints/${endpoint.id}/enable`);
  await expect(first).toContainText("Delivered");
  await expect(page.getByRole("button", { name: "Show 2 new" })).toBeVisible();
  expect([await first.boundingBox(), await first.getAttribute("id")]).toEqual([place, id]);

  const all = await settled(admin, "succeeded", 53);
  await rowsOf(page).last().getByRole("link").click();
  await expect(page.getByRole("dialog")).toContainText(all[51].event_id);
  for (const [key, index] of [
    ["ArrowDown", 52],
    ["ArrowUp", 51],
    ["ArrowUp", 50],
  ]) {
    await page.keyboard.press(key);
    await expect(page.getByRole("dialog")).toContainText(all[index].event_id);
    await expect(page).toHaveURL(`/deliveries/${all[index].id}`);
  }
  await page.goBack();
  await page.getByRole("button", { name: "Show 2 new" }).click();
  await expect(first).toHaveAttribute("id", `row-${all[0].id}`);
});

test("a selection, all that match, and missed events are counted, then queued", async ({
  page,
  service,
  admin,
  receiver,
}) => {
  await service.operator.post("/events", joins(admin.groupId, 2, 100));
  receiver.answer = 503;
  const endpoint = await createEndpoint(admin, { url: receiver.url });
  await service.operator.post("/events", joins(admin.groupId, 3));
  await settled(admin, "failed", 3);
  receiver.answer = 200;
  const dialog = page.getByRole("dialog");
  async function confirm(name, count, delivered) {
    await dialog.getByRole("button", { name }).click();
    await expect(dialog).toContainText(`${count} of ${count} queued`);
    await settled(admin, "succeeded", delivered);
    await page.keyboard.press("Escape");
  }

  await page.goto("/deliveries");
  await rowsOf(page).first().getByRole("checkbox").check();
  await page.getByRole("button", { name: "Replay 1 selected" }).click();
  await confirm("Replay 1 delivery", 1, 1);

  await page.getByRole("button", { name: "Replay matching" }).click();
  await dialog.getByLabel("All of them").check();
  await expect(dialog).toContainText(/removes duplicates.*3 deliveries will be queued/);
  await expectAccessible(page);
  await dialog.getByLabel("Only the failed ones").check();
  await confirm("Replay 2 deliveries", 2, 3);

  await page.goto(`/endpoints/${endpoint.id}`);
  await page.getByRole("button", { name: "Send missed events" }).click();
  await confirm("Send 2 events", 2, 5);
  await page.getByRole("button", { name: "Send missed events" }).click();
  await expect(dialog.getByRole("status").first()).toHaveText("It missed nothing in this period.");
});
