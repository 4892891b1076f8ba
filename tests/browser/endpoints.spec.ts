import { Webhook } from "standardwebhooks";
import { createAdmin, createEndpoint, joined } from "../support/fixtures";
import { expect, test } from "./harness";
import { button, open, takeSecret, typeAcross } from "./steps";

const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);

test("creates an endpoint, shows its secret once, and tests it", async ({ page, admin, receiver }) => {
  await open(page, "/endpoints");
  await page.getByRole("link", { name: "New endpoint" }).click();
  await page.getByLabel("URL").fill(` ${receiver.url} `);
  await page.getByLabel("Description").fill("<b>Ban log</b>");
  await button(page, "Choose none").click();
  await button(page, "Sample payload of user.banned").click();
  await expect(page.getByRole("figure")).toContainText('"reason": "Investment scam"');
  await button(page, "Add header").click();
  await typeAcross(page, "X-Api-Key", "open-sesame");
  await page.getByLabel("Rate limit").fill("fast");

  await test.step("a refusal names each field and keeps what was typed", async () => {
    await button(page, "Create endpoint").click();
    await expect(page.getByText("Choose at least one event type.")).toBeVisible();
    await expect(page.getByRole("checkbox").first()).toBeFocused();
    await expect(page.getByLabel("Rate limit")).toHaveAccessibleDescription(/must be a number/);
    await expect(page.getByLabel("Value of header 1")).toHaveValue("open-sesame");
    expect((await admin.get("/endpoints")).data).toEqual([]);
  });

  await page.getByRole("checkbox", { name: "Member banned" }).check();
  await page.getByLabel("Chosen groups").check();
  await page.getByRole("checkbox", { name: "Gophers" }).check();
  await page.getByLabel("Rate limit").fill("2.5");
  await page.keyboard.press("Enter");

  const dialog = page.getByRole("dialog");
  await expect(button(dialog, "Reveal")).toBeVisible();
  await expect(dialog).not.toContainText("whsec_");
  await page.mouse.click(5, 5);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await button(dialog, "Done").click({ force: true });
  await button(dialog, "Reveal").click();
  await expect(dialog).toContainText("whsec_");
  const secret = await takeSecret(page);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Ban log</b>");
  expect((await admin.get("/endpoints")).data).toMatchObject([
    { url: receiver.url, events: ["user.banned"], group_ids: [admin.groupId], rate_limit: 2.5 },
  ]);

  for (const move of ["goBack", "goForward", "reload"]) {
    await page[move]();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(move === "goBack" ? "Endpoints" : /Ban log/);
    await expect(dialog).toHaveCount(0);
    expect(await page.content()).not.toContain(secret);
  }

  await expect(page.getByText("Nothing has been sent yet")).toBeVisible();
  await button(page, "Send ping").click();
  await expect(page.getByText("Delivered: HTTP 200")).toBeVisible();
  expect(verify(secret, receiver.requests[0]).type).toBe("ping");
  expect(receiver.requests[0].headers["x-api-key"]).toBe("open-sesame");

  receiver.answer = { status: 500, body: "<i>Out of disk</i>" };
  await page.getByLabel("What to send").selectOption("user.muted");
  await button(page, "Send sample").click();
  await expect(page.getByText("Failed: HTTP 500")).toBeVisible();
  await expect(page.getByText("<i>Out of disk</i>")).toBeVisible();
  expect(receiver.requests[1].json).toMatchObject({ type: "user.muted", data: { test: true } });
});

test("an edit keeps stored credentials, but not for another host", async ({ page, admin, receiver }) => {
  const url = receiver.url.replace("//", "//user:hunter2@");
  const { id } = await createEndpoint(admin, { url, headers: { "X-Api-Key": "open-sesame" } });
  await open(page, `/endpoints/${id}?tab=edit`);
  expect(await page.content()).not.toMatch(/hunter2|open-sesame/);
  await page.getByLabel("Description").fill("Renamed");
  await button(page, "Save changes").click();
  await button(page, "Send ping").click();
  await expect(page.getByText("Delivered: HTTP 200")).toBeVisible();
  expect(receiver.requests[0].headers).toMatchObject({
    authorization: `Basic ${btoa("user:hunter2")}`,
    "x-api-key": "open-sesame",
  });

  await page.getByRole("tab", { name: "Edit" }).click();
  await page.getByLabel("URL").fill(receiver.url.replace("127.0.0.1", "localhost"));
  await expect(page.getByText("Stored credentials stay with the old host")).toBeVisible();
  await button(page, "Save changes").click();
  await expect(page.getByLabel("Value of header 1")).toHaveAccessibleDescription(/Enter the real value/);
  await button(page, "Remove header 1").click();
  await button(page, "Save changes").click();
  await button(page, "Send ping").click();
  await expect(page.getByText("Delivered: HTTP 200")).toBeVisible();
  expect(receiver.requests[1].rawHeaders.join()).not.toMatch(/Basic|open-sesame/);
});

test("rotates the secret, then deletes the endpoint by keyboard", async ({ page, admin, receiver }) => {
  const { id, secret: old } = await createEndpoint(admin, { url: receiver.url });
  await open(page, `/endpoints/${id}?tab=secret`);
  await button(page, "Rotate secret").click();
  await button(page, "Make a new secret").click();
  const next = await takeSecret(page);
  await admin.post(`/endpoints/${id}/test`);
  for (const secret of [old, next]) expect(verify(secret, receiver.requests[0]).type).toBe("ping");

  await button(page, "Activate now").click();
  await button(page.getByRole("dialog"), "Activate now").click();
  await expect(page.getByText("The new secret is in use.")).toBeVisible();
  await admin.post(`/endpoints/${id}/test`);
  expect(verify(next, receiver.requests[1]).type).toBe("ping");
  expect(() => verify(old, receiver.requests[1])).toThrow();

  await page.getByRole("tab", { name: "Signing secret" }).press("End");
  await button(page, "Delete endpoint").press("Enter");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeVisible();
  expect((await admin.get("/endpoints")).data).toHaveLength(1);
  await page.keyboard.type("Delete\n");
  await expect(page.getByText("You have no endpoints")).toBeVisible();
});

test("follows an outage from the first failure to the backlog being sent", async ({
  page,
  admin,
  receiver,
  service,
}) => {
  const { id } = await createEndpoint(admin, { url: receiver.url });
  const publish = (count) => service.operator.post("/events", Array(count).fill(joined(admin.groupId)));
  const count = async (status) => (await admin.get(`/deliveries?status=${status}`)).data.length;
  receiver.answer = 503;
  await publish(1);
  await open(page, `/endpoints/${id}`);
  await expect(page.getByText("20 attempts in a row have failed: 6 so far")).toBeVisible();
  await expect(page.getByRole("status").filter({ hasText: "The last 6 attempts failed" })).toContainText("HTTP 503");

  await open(page, "/endpoints");
  await expect(page.getByRole("row", { name: /Failing/ })).toContainText("HTTP 503");
  await expect(page.getByRole("img", { name: "6 attempts in the last 24 hours, 6 failed" })).toBeVisible();

  await publish(4);
  await expect.poll(async () => (await admin.get(`/endpoints/${id}`)).status).toBe("disabled");
  await publish(2);
  await open(page, "/groups");
  await page.getByRole("link", { name: "Notices, 2 unread" }).click();
  await expect(page.getByRole("link", { name: "Notices", exact: true })).toBeVisible();
  const notice = page.getByRole("listitem").filter({ hasText: "An endpoint was disabled" });
  await expect(notice).toContainText("New");
  await notice.getByRole("link").click();

  await expect(page.getByText(/Disabled after 2\d failed attempts/)).toBeVisible();
  receiver.answer = 200;
  await button(page, "Enable").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("definition")).toHaveText([`${await count("held")}`, `${await count("failed")}`]);
  await button(dialog, "Enable").click();
  await expect.poll(() => count("succeeded")).toBe(7);

  await button(page, "Pause").click();
  await expect(page.getByText("This endpoint is paused.")).toBeVisible();
  await publish(3);
  await button(page, "Enable").click();
  await expect(dialog.getByRole("definition")).toHaveText(["3", "0"]);
  await dialog.getByLabel("Don't send them").check();
  await button(dialog, "Enable").click();
  await expect.poll(() => count("cancelled")).toBe(3);
});

test("a failed read is not shown as an empty list, nor another's endpoint at all", async ({
  page,
  admin: _,
  service,
}) => {
  await page.route("**/api/dashboard/endpoints?*", (route) => route.abort());
  await open(page, "/endpoints");
  await expect(page.getByText("This could not be loaded")).toBeVisible();
  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(page.getByText("You have no endpoints")).toBeVisible();

  const { id } = await createEndpoint(await createAdmin(service), { kind: "inbox" });
  expect((await page.goto(`/endpoints/${id}`)).status()).toBe(404);
  await expect(page.getByText("The address may be mistyped")).toBeVisible();
});

test.describe("in a Malay browser", () => {
  test.use({ locale: "ms-MY" });

  test("pages and refusals are in Malay until English is chosen", async ({ page, admin }) => {
    const savedLocale = async () => (await admin.get("/users/me")).locale;
    await open(page, "/endpoints/new");
    await page.getByLabel("URL").fill("example");
    await button(page, "Cipta titik akhir").click();
    await expect(page.getByLabel("URL")).toHaveAccessibleDescription(/URL mesti bermula dengan https/);
    expect(await savedLocale()).toBe("ms");

    await page.getByLabel("Bahasa").selectOption("en");
    await expect(button(page, "Create endpoint")).toBeVisible();
    await expect(page.getByLabel("URL")).toHaveValue("example");
    expect(await savedLocale()).toBe("en");
  });
});
