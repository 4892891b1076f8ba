import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { createAdmin, createGroup, PASSWORD } from "../support/fixtures";
import { startReceiver } from "../support/receiver";
import { startService } from "../support/service";
import { button, expectSignedIn, setupLinkOf } from "./steps";

/** Signs a browser context in through next-auth's own endpoints, which is quicker than the form. */
export async function signIn(context, service, email, password = PASSWORD) {
  const { csrfToken } = await (await context.request.get(`${service.url}/api/auth/csrf`)).json();
  await context.request.post(`${service.url}/api/auth/callback/credentials`, {
    form: { csrfToken, email, password },
    maxRedirects: 0,
  });
}

export async function expectAccessible(page) {
  // Legacy mode saves opening a second page for each check, which only cross-origin frames need.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await axe.analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

/** All tests share one service, and keep apart by each having an admin and a group of its own. */
export const test = base.extend({
  service: [
    async ({ playwright: _ }, use) => {
      const service = await startService({ pages: true });
      await use(service);
      await service.close();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ service }, use) => use(service.url),
  /** A signed-in admin: an API client with `id`, `email` and `groupId`. */
  admin: async ({ service, context }, use) => {
    const groupId = await createGroup(service);
    const admin = await createAdmin(service, [groupId], { password: PASSWORD });
    await signIn(context, service, admin.email);
    await use({ ...admin, groupId });
    // Removing the account sends open pages to sign in, and closing a page in mid-navigation can hang Chromium.
    await context.close();
    await service.operator.call("DELETE", `/users/${admin.id}`);
  },
  /** The signed-in operator: an API client with `email`. The first test to need it claims the installation. */
  operator: async ({ service, context, page }, use) => {
    const email = "operator@example.com";
    if ((await service.operator.get("/users/me")).email) await signIn(context, service, email);
    else {
      await page.goto(setupLinkOf(service));
      await page.getByLabel("E-mail address").fill(email);
      await page.getByLabel("Password").fill(PASSWORD);
      await button(page, "Create account").click();
      await expectSignedIn(page);
    }
    await use({ ...service.operator, email });
  },
  receiver: async ({ playwright: _ }, use) => {
    const receiver = await startReceiver();
    await use(receiver);
    await receiver.close();
  },
});

export { expect };
