import { expect } from "@playwright/test";
import { PASSWORD } from "../support/fixtures";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export const setupLinkOf = (service) => /http\S+\/setup\?token=\S+/.exec(service.output)[0];

/** Opens a page and waits until its scripts have run: each signed-in page then asks for the unread count. */
export async function open(page, path) {
  await Promise.all([page.waitForResponse(/notices\/unread/), page.goto(path)]);
}

export async function submitSignIn(page, email, password = PASSWORD) {
  await page.getByLabel("E-mail address").fill(email);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
}

export async function expectSignedIn(page) {
  await expect(button(page, "Sign out")).toBeVisible();
}

/** Copies what the open dialog shows once, closes it, and gives the value. */
export async function takeSecret(page) {
  await button(page.getByRole("dialog"), "Copy").click();
  await expect(page.getByLabel("I have stored it somewhere safe")).toBeChecked();
  const secret = await page.evaluate(() => navigator.clipboard.readText());
  await button(page, "Done").click();
  return secret;
}

/** Types into the focused field and those after it. A line break at the end submits the form. */
export async function typeAcross(page, first, ...others) {
  await page.keyboard.type(first);
  for (const value of others) {
    await page.keyboard.press("Tab");
    await page.keyboard.type(value);
  }
}
