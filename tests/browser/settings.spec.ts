import { apiClient } from "../support/api";
import { createAdmin, createEndpoint, createGroup, joined, PASSWORD } from "../support/fixtures";
import { expect, signIn, test } from "./harness";
import { button, expectSignedIn, open, submitSignIn, takeSecret, typeAcross } from "./steps";

test("an admin makes and revokes a key, and sees only its own changes and groups", async ({ page, admin, service }) => {
  await createGroup(service, "Strangers");
  await open(page, "/settings");
  await expect(page.getByRole("tab", { name: "Accounts" })).toHaveCount(0);
  await button(page, "New API key").click();
  await expect(page.getByLabel("Publish only")).toHaveCount(0);
  await page.keyboard.type("Script\n");
  const script = apiClient(service.url, await takeSecret(page));
  const row = page.getByRole("row", { name: /Script/ });
  await expect(row).toContainText("Never");
  await script.get("/groups");
  await page.reload();
  await expect(row.locator("time")).toHaveCount(2);
  await button(row, "Revoke").click();
  await button(page.getByRole("dialog"), "Revoke").click();
  await expect(row).toHaveCount(0);
  expect((await script.call("GET", "/groups")).status).toBe(401);

  await page.getByRole("tab", { name: "Audit log" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/Revoked an API key/, /Created an API key/]);
  await open(page, "/groups");
  await expect(page.locator("tbody tr")).toHaveText([new RegExp(`Gophers${admin.groupId}`)]);
  await expect(button(page, "New group")).toHaveCount(0);
  for (const path of ["/system", "/system/endpoints", "/groups?include_admins=true"]) {
    expect((await admin.call("GET", path)).status).toBe(403);
  }
});

test("a change of password needs the current one, and ends every other session", async ({
  page,
  admin,
  service,
  browser,
}) => {
  const elsewhere = await browser.newContext();
  await signIn(elsewhere, service, admin.email);
  const statusElsewhere = async () => (await elsewhere.request.get("/api/dashboard/groups")).status();
  await open(page, "/settings?tab=password");
  await page.getByLabel("Current password").fill("a wrong guess");
  await page.getByLabel("New password").fill("a new password");
  await button(page, "Change password").click();
  await expect(page.getByLabel("Current password")).toHaveAccessibleDescription("This is not your current password.");
  expect(await statusElsewhere()).toBe(200);

  await page.getByLabel("Current password").fill(PASSWORD);
  await button(page, "Change password").click();
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  await expect(page).toHaveURL("/settings?tab=password");
  await expect(page.getByLabel("New password")).toHaveValue("");
  await page.reload();
  await expectSignedIn(page);
  expect(await statusElsewhere()).toBe(401);
  await signIn(elsewhere, service, admin.email, "a new password");
  expect(await statusElsewhere()).toBe(200);
  await elsewhere.close();
});

test("an operator invites an admin, gives it a group, resets it and removes it", async ({
  page,
  operator,
  service,
  browser,
}) => {
  const groupId = await createGroup(service, "Invitee's group");
  const dialog = page.getByRole("dialog");
  await open(page, "/settings?tab=accounts");
  await button(page, "Invite an admin").click();
  await dialog.getByLabel("E-mail address").fill(operator.email);
  await button(dialog, "Create invitation").click();
  await expect(dialog.getByText("An account already has this address.")).toBeVisible();
  await dialog.getByLabel("E-mail address").fill("aisha@example.com");
  await button(dialog, "Create invitation").click();
  const invitation = await takeSecret(page);

  await page.getByLabel("Search by address or name").fill("AISHA");
  await expect(page.locator("tbody tr")).toHaveText([/aisha@example.com.*Invited/]);
  await button(page, "Groups").click();
  await dialog.getByRole("searchbox").fill(String(groupId));
  await dialog.getByRole("checkbox").check();
  await button(dialog, "Save").click();
  await expect(dialog).toHaveCount(0);

  const invitee = await browser.newPage();
  await invitee.goto(invitation);
  await invitee.getByLabel("Password").fill(PASSWORD);
  await button(invitee, "Accept invitation").click();
  await invitee.getByRole("link", { name: "Groups", exact: true }).click();
  await expect(invitee.locator("tbody tr")).toHaveText([/Invitee's group/]);

  await open(page, "/settings?tab=accounts");
  const row = page.getByRole("row", { name: /aisha/ });
  await page.getByLabel("Search by address or name").fill("aisha");
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await button(row, "Reset link").click();
  await button(dialog, "Create link").click();
  await invitee.goto(await takeSecret(page));
  await invitee.getByLabel("Password").fill("a new password");
  await button(invitee, "Save and sign in").click();
  await expectSignedIn(invitee);

  await button(row, "Remove").click();
  await page.keyboard.type("delete\n");
  await expect(row).toHaveCount(0);
  await invitee.reload();
  await submitSignIn(invitee, "aisha@example.com", "a new password");
  await expect(invitee.getByText("The e-mail address or the password is wrong.")).toBeVisible();
  await invitee.close();

  await page.getByRole("tab", { name: "Audit log" }).click();
  await expect(page.locator("tbody tr").first()).toHaveText(/Removed an account.*aisha@example.com/);
  await expect(page.locator("tbody tr").nth(1)).toHaveText(/Set a password.*aisha@example.com/);
});

test("an operator finds one of 1,200 groups, names it and gives it an admin", async ({
  page,
  operator: _,
  service,
}) => {
  for (const first of [-5000, -5600]) {
    await service.operator.post(
      "/events",
      Array.from({ length: 600 }, (_, index) => joined(first - index)),
    );
  }
  const admin = await createAdmin(service);
  const dialog = page.getByRole("dialog");
  await open(page, "/groups");
  await expect(page.locator("tbody tr")).toHaveCount(50);
  await button(page, "Load more").click();
  await expect(page.locator("tbody tr")).toHaveCount(100);
  await page.getByRole("searchbox").fill("5001");
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await button(page, "Rename").click();
  await page.keyboard.type("100% Café\n");
  await expect(page.getByRole("cell", { name: "100% Café" })).toBeVisible();
  expect((await service.operator.get("/groups?q=%25")).data).toMatchObject([{ id: -5001 }]);

  await button(page, "Admins").click();
  await dialog.getByRole("searchbox").fill(admin.email);
  await dialog.getByRole("checkbox").check();
  await button(dialog, "Save").click();
  await expect(page.getByRole("cell", { name: admin.email })).toBeVisible();
  await button(page, "Admins").click();
  await dialog.getByRole("checkbox", { name: admin.email }).uncheck();
  await expect(dialog.getByText("its waiting deliveries are cancelled")).toBeVisible();
  await button(dialog, "Save").click();
  await expect.poll(async () => (await admin.get("/groups")).data).toEqual([]);

  await button(page, "New group").click();
  await typeAcross(page, "Another", "-5001\n");
  await expect(dialog.getByText("“100% Café” already has this id.")).toBeVisible();

  await open(page, "/endpoints/new");
  await page.getByLabel("Chosen groups").check();
  await expect(page.getByText(/0 of 1,2\d\d chosen/)).toBeVisible();
  await page.getByRole("searchbox").fill("cafe");
  await page.getByRole("checkbox", { name: "100% Café" }).check();
  await expect(page.getByText(/1 of 1,2\d\d chosen/)).toBeVisible();
});

test("an operator sees every endpoint's health but not its path, and the system's state", async ({
  page,
  operator: _,
  service,
  receiver,
}) => {
  const groupId = await createGroup(service);
  const owner = await createAdmin(service, [groupId]);
  receiver.answer = 500;
  const { id } = await createEndpoint(owner, { url: `${receiver.url}?token=private` });
  const quiet = await createEndpoint(owner, { kind: "inbox" });
  await service.operator.post("/events", joined(groupId));
  await expect.poll(async () => (await owner.get("/deliveries?status=failed")).data).toHaveLength(1);

  await open(page, "/settings?tab=health");
  await expect(page.getByRole("row", { name: quiet.id })).toContainText("Healthy");
  await page.getByLabel("Only failing or disabled").check();
  await expect(page.getByRole("row", { name: id })).toHaveText(new RegExp(`${owner.email}Failing.*HTTP 500`));
  await expect(page.getByRole("row", { name: quiet.id })).toHaveCount(0);
  for (const path of ["/system/endpoints", "/audit"]) {
    expect((await service.operator.call("GET", path)).text).not.toContain("token=private");
  }

  await page.getByRole("tab", { name: "System" }).click();
  await expect(page.getByRole("tabpanel")).toHaveText(/PostgreSQL \d+.*Storing events.*Built-in timer Reachable/);
});
