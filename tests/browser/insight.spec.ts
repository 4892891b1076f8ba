import { createEndpoint, joined, verdict } from "../support/fixtures";
import { expect, expectAccessible, test } from "./harness";

test("the overview's checklist ticks itself off, and its figures follow the traffic", async ({
  page,
  service,
  admin,
  receiver,
}) => {
  await page.goto("/");
  await expect(page.getByText("0 of 3 steps done")).toBeVisible();
  await expect(page.getByText("No attempts in this period")).toBeVisible();
  const { id } = await createEndpoint(admin, { url: receiver.url, description: "Archive" });
  await admin.post(`/endpoints/${id}/test`);
  await expect(page.getByText("2 of 3 steps done")).toBeVisible();
  await service.operator.post("/verdicts", verdict(admin.groupId));
  await expect(page.getByText("All done")).toBeVisible();
  await expect.poll(async () => (await admin.get("/statistics")).attempts.succeeded).toBe(2);

  receiver.answer = 500;
  await service.operator.post("/events", joined(admin.groupId));
  await expect.poll(async () => (await admin.get("/statistics")).attempts.failed).toBe(6);
  await page.getByRole("radio", { name: "1 hour" }).check();
  await expect(page).toHaveURL(/range=1h/);
  await expect(page.getByText("25%")).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Archive" })).toContainText("Its last 6 attempts failed");
  await expect(page.getByRole("application", { name: "Deliveries and failures" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Delay: show as a table" }).click();
  await expect(page.getByRole("table", { name: "Delay" })).toContainText("Median");
  await page.getByRole("link", { name: /Member banned/ }).click();
  await expect(page).toHaveURL(/events\?type=user.banned/);
});

test("an event says why each endpoint got it or not, and a member can be followed", async ({
  page,
  service,
  admin,
  receiver,
}) => {
  await createEndpoint(admin, { url: receiver.url, description: "Archive" });
  await createEndpoint(admin, { url: receiver.url, description: "Bans", events: ["user.banned"] });
  const data = '{"user":{"id":42,"first_name":"<b>Eve</b>"},"ref":9007199254740993}';
  await service.operator.post("/events", `{"type":"user.joined","group_id":${admin.groupId},"data":${data}}`);
  await service.operator.post("/verdicts", verdict(admin.groupId));
  await service.operator.post("/events", joined(admin.groupId, 43, { type: "user.left" }));
  await createEndpoint(admin, { url: receiver.url, description: "Newest" });
  await expect.poll(async () => (await admin.get("/deliveries?status=succeeded")).data.length).toBe(5);

  await page.goto("/events");
  await expect(page.getByRole("row")).toHaveCount(5);
  await expectAccessible(page);
  await page.getByLabel("Type").selectOption("user.joined");
  await expect(page).toHaveURL(/type=user.joined/);
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.getByRole("link", { name: "Member joined" }).click();
  const drawer = page.getByRole("dialog");
  await expect(drawer.getByRole("listitem")).toHaveText([
    /Archive.*Delivered/,
    /Newest.*Created later/,
    /Bans.*Type not chosen/,
  ]);
  await expect(drawer).toContainText('"ref": 9007199254740993');
  await expectAccessible(page);

  await drawer.getByRole("link", { name: "<b>Eve</b>" }).click();
  const path = page.getByRole("list", { name: "The member's events" });
  await expect(path.locator("> li")).toHaveText([
    /Member joined/,
    /Spam detected.*Buy now/,
    /Member banned.*Bans Delivered/,
  ]);
  await expect(page.getByRole("searchbox", { name: "Member" })).toHaveValue("42");
  await page.getByRole("searchbox", { name: "Member" }).fill("eve");
  await page.keyboard.press("Enter");
  await expect(page.getByText("which is a number")).toBeVisible();
});

test("a failed fetch never looks like a quiet account", async ({ page, admin: _ }) => {
  await page.route("**/api/dashboard/{events,attention,statistics}*", (route) => route.abort());
  await page.goto("/");
  await expect(page.getByText("This could not be loaded")).toHaveCount(2);
  await page.goto("/events");
  await expect(page.getByText("This could not be loaded")).toBeVisible();
});
