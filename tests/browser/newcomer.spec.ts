import { Webhook } from "standardwebhooks";
import { apiClient } from "../support/api";
import { PASSWORD, verdict } from "../support/fixtures";
import { startService } from "../support/service";
import { expect, expectAccessible, test } from "./harness";
import { button, expectSignedIn, open, setupLinkOf, submitSignIn, takeSecret } from "./steps";

const UNSET = ["TELM_PUBLIC_URL", "TELM_OPERATOR_KEY", "TELM_ALLOW_NETWORKS", "TELM_RETRY_SCHEDULE"];

test("a newcomer with default settings goes from the printed link to a verified delivery", async ({ page }) => {
  const service = await startService({ pages: true, env: Object.fromEntries(UNSET.map((name) => [name, undefined])) });
  const link = setupLinkOf(service);
  const { origin } = new URL(link);
  const dialog = page.getByRole("dialog");
  try {
    await test.step("only the printed link claims the installation, and only once", async () => {
      await page.goto(origin);
      await expect(page.getByText("set-up link that the service printed")).toBeVisible();
      await page.goto(`${origin}/setup?token=guess`);
      await expect(page.getByRole("heading")).toHaveText("This link has been used or has expired");

      await page.goto(link);
      await expectAccessible(page);
      await page.getByLabel("E-mail address").fill("Owner@Example.com");
      await page.getByLabel("Password").fill("short");
      await button(page, "Create account").click();
      await expect(page.getByLabel("Password")).toHaveAccessibleDescription(/Use at least 8 characters/);
      await page.getByLabel("Password").fill(PASSWORD);
      await button(page, "Create account").click();
      await expectSignedIn(page);

      await page.goto(link);
      await expect(page.getByRole("heading")).toHaveText("This link has been used or has expired");
    });

    await open(page, `${origin}/endpoints/new`);
    await page.getByLabel("URL").fill("http://localhost:9/hook");
    await button(page, "Create endpoint").click();
    await expect(page.getByLabel("URL")).toHaveAccessibleDescription(/TELM_ALLOW_NETWORKS=127\.0\.0\.0\/8/);
    await page.getByRole("radio", { name: "Test inbox" }).check();
    await button(page, "Create endpoint").click();
    const secret = await takeSecret(page);
    await expect(page.getByText("Nothing has been sent yet")).toBeVisible();
    const inboxUrl = page.url();

    await open(page, `${origin}/groups`);
    await button(page, "New group").click();
    await dialog.getByLabel("Name").fill("Gophers");
    await dialog.getByLabel("Telegram chat id").fill("−100123");
    await button(dialog, "Create group").click();
    await button(page, "Publish a sample").click();
    await button(dialog, "Publish").click();
    await expect(dialog.getByText("2 events were published")).toBeVisible();

    await open(page, `${origin}/settings`);
    await button(page, "New API key").click();
    await dialog.getByLabel("Name").fill("Engine");
    await dialog.getByLabel("Publish only").check();
    await button(dialog, "Create key").click();
    const engine = apiClient(service.url, await takeSecret(page));
    expect((await engine.call("GET", "/endpoints")).status).toBe(403);

    await test.step("the inbox shows each request as it comes, signed with the secret that was shown", async () => {
      await open(page, inboxUrl);
      await expect(page.getByRole("button", { name: /^spam\.detected Verified/ })).toHaveCount(1);
      await expect(page.getByRole("button", { name: /^user\.banned Verified/ })).toHaveCount(1);
      await engine.post("/verdicts", verdict(-100123, { decision: { action: "mute" } }));
      await expect(page.getByRole("button", { name: /^user\.muted Verified/ })).toBeVisible();
      async function copy(name) {
        await button(page, `Copy ${name}`).click();
        await expect(button(page.getByRole("figure", { name }), "Copied")).toBeVisible();
        return page.evaluate(() => navigator.clipboard.readText());
      }
      const headers = (await copy("Headers")).split("\n").map((line) => line.split(": "));
      expect(new Webhook(secret).verify(await copy("Body"), Object.fromEntries(headers))).toMatchObject({
        type: "user.muted",
        group_id: -100123,
      });
    });

    await test.step("signing in works at 127.0.0.1 too, though links name localhost", async () => {
      expect(origin).toContain("localhost");
      await page.goto(`${service.url}/groups`);
      await submitSignIn(page, "owner@example.com");
      await expect(page).toHaveURL(`${service.url}/groups`);
      await expect(page.getByRole("cell", { name: "Gophers" })).toBeVisible();
    });
  } finally {
    await service.close();
  }
});
