import { createAdmin, createEndpoint, PASSWORD } from "../support/fixtures";
import { startService } from "../support/service";
import { expect, test } from "./harness";
import { button, expectSignedIn, open, submitSignIn, typeAcross } from "./steps";

test("signs in by keyboard at a host that links don't name, after a refusal, and out again", async ({
  page,
  service,
}) => {
  const { email } = await createAdmin(service, [], { password: PASSWORD });
  const origin = service.url.replace("127.0.0.1", "localhost");
  await page.goto(`${origin}/endpoints`, { waitUntil: "networkidle" });
  await typeAcross(page, email, `${PASSWORD}x\n`);
  await expect(page.getByText("The e-mail address or the password is wrong.")).toBeVisible();
  await expect(page.getByLabel("E-mail address")).toHaveValue(email);
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`${origin}/endpoints`);

  await button(page, "Sign out").click();
  await expect(page).toHaveURL(/sign-in/);
  await page.goto(`${origin}/settings`);
  await expect(button(page, "Sign in")).toBeVisible();
});

test("forms sent before their scripts have loaded keep passwords out of URLs", async ({ page, service }) => {
  const { email } = await createAdmin(service, [], { password: PASSWORD });
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await page.route("**/_next/static/**/*.js", (route) => route.abort());
  await page.goto("/sign-in?next=/settings%3Ftab%3Dpassword");
  await submitSignIn(page, email);
  await expectSignedIn(page);

  await page.getByLabel("Current password").fill(PASSWORD);
  await button(page, "Change password").click();
  await page.goto("/groups");
  expect(urls.filter((url) => url.includes("horse"))).toEqual([]);
});

test("the next account in the same tab sees nothing that the last one loaded", async ({ page, admin, service }) => {
  const next = await createAdmin(service, [], { password: PASSWORD });
  await createEndpoint(admin, { kind: "inbox", description: "Private" });
  await open(page, "/endpoints");
  await expect(page.getByRole("link", { name: "Private" })).toBeVisible();
  await button(page, "Sign out").click();
  await page.route("**/api/dashboard/endpoints?*", (route) => route.abort());
  await submitSignIn(page, next.email);
  await page.getByRole("link", { name: "Endpoints", exact: true }).first().click();
  await expect(page.getByText("This could not be loaded")).toBeVisible();
  await expect(page.getByText("Private")).toHaveCount(0);
});

test("signs in on loopback under an https public address, to an endpoint that has stopped collecting", async ({
  page,
}) => {
  const env = { TELM_PUBLIC_URL: "https://hooks.invalid", TELM_RETENTION: "1s" };
  const service = await startService({ pages: true, env });
  try {
    await page.route(
      (url) => url.origin !== service.url,
      (route) => route.abort(),
    );
    const admin = await createAdmin(service, [], { password: PASSWORD });
    const { id } = await createEndpoint(admin, { kind: "inbox" });
    await admin.post(`/endpoints/${id}/pause`);
    await page.goto(`${service.url}/endpoints/${id}`);
    await submitSignIn(page, admin.email);
    await expect(page.getByText("No longer collecting events")).toBeVisible();
  } finally {
    await service.close();
  }
});
