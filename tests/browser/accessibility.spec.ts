import { createEndpoint, createGroup, verdict } from "../support/fixtures";
import { expect, expectAccessible, test } from "./harness";
import { button, open } from "./steps";

/** Light on a wide screen, then dark on a phone, where nothing may stick out. */
async function check(page) {
  await expect(page.getByText("Loading…")).toHaveCount(0);
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 740 });
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 1280, height: 720 });
}

test.beforeEach(({ page }) => page.emulateMedia({ reducedMotion: "reduce" }));

test("the sign-in page passes axe in both themes", async ({ page }) => {
  await page.goto("/sign-in");
  await check(page);
});

test("the overview, the log and the events pass axe in both themes", async ({ page, admin, service, receiver }) => {
  receiver.answer = 500;
  await createEndpoint(admin, { url: receiver.url });
  await service.operator.post("/verdicts", verdict(admin.groupId));
  const failed = async () => (await admin.get("/deliveries?status=failed")).data;
  await expect.poll(failed).toHaveLength(2);
  const [{ id, event_id: eventId }] = await failed();

  for (const path of ["/", "/deliveries", `/deliveries/${id}`, "/events", `/events?event=${eventId}`]) {
    await open(page, path);
    await check(page);
  }
});

test("endpoints, groups and settings pass axe in both themes", async ({ page, operator, service, receiver }) => {
  test.slow();
  const groupId = await createGroup(service);
  receiver.answer = 500;
  const failing = await createEndpoint(operator, {
    url: receiver.url,
    group_ids: [groupId],
    headers: { "X-Key": "a" },
  });
  const inbox = await createEndpoint(operator, { kind: "inbox", group_ids: [groupId] });
  await operator.post("/users/me/keys", { name: "Engine" });
  await operator.post("/verdicts", verdict(groupId));
  await expect
    .poll(async () => (await operator.get(`/deliveries?endpoint_id=${failing.id}&status=failed`)).data)
    .toHaveLength(2);

  for (const path of ["/endpoints", "/endpoints/new", `/endpoints/${inbox.id}`, `/endpoints/${failing.id}`]) {
    await open(page, path);
    await check(page);
  }
  await page.getByRole("tab", { name: "Edit" }).click();
  await check(page);
  await page.getByRole("tab", { name: "Signing secret" }).click();
  await button(page, "Rotate secret").click();
  await check(page);
  await button(page, "Make a new secret").click();
  await page.getByLabel("I have stored it somewhere safe").check();
  await check(page);

  await open(page, "/groups");
  await check(page);
  await button(page, "Publish a sample").first().click();
  await check(page);
  await open(page, "/settings");
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await check(page);
  }
  for (const { id } of [failing, inbox]) await operator.delete(`/endpoints/${id}`);
});
