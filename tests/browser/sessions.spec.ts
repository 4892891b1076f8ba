// All of it behind a TLS proxy that rewrites Host, as nginx does unless told otherwise, with a second proxy's headers.
import { once } from "node:events";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import { test as base, expect } from "@playwright/test";
import { runCommand } from "../security/command";
import { startMailServer } from "../security/mail-server";
import { alterDatabase } from "../support/alter-database";
import { createCertificate } from "../support/certificates";
import { createAdmin, PASSWORD } from "../support/fixtures";
import { startService } from "../support/service";
import { expectAccessible, signIn } from "./harness";

const NEW_PASSWORD = "a new and better password";

const test = base.extend({
  site: [
    async ({ playwright: _ }, use) => {
      const proxy = createServer(createCertificate(), (incoming, outgoing) => {
        const headers = { ...incoming.headers, host: new URL(service.url).host, "x-forwarded-proto": "https, http" };
        const sent = forward(service.url + incoming.url, { method: incoming.method, headers }, (reply) =>
          reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
        );
        incoming.pipe(sent.on("error", () => outgoing.destroy()));
      });
      await once(proxy.listen(0, "127.0.0.1"), "listening");
      const url = `https://127.0.0.1:${proxy.address().port}`;
      const mail = await startMailServer();
      const service = await startService({ pages: true, env: { TELM_PUBLIC_URL: url, ...mail.env } });
      await use({ url, service, mail });
      proxy.close().closeAllConnections();
      await Promise.all([service.close(), mail.close()]);
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ site }, use) => use(site.url),
  ignoreHTTPSErrors: true,
  account: async ({ site }, use) => use(await createAdmin(site.service, [], { password: PASSWORD })),
  /** Makes another browser, as far as cookies go. */
  newClient: ({ playwright }, use) =>
    use(async (options = {}) => ({ request: await playwright.request.newContext(options) })),
});

const isSignedIn = async ({ request }) => (await request.get("/api/dashboard/users/me")).ok();
const alertOf = (page) => page.getByRole("main").getByRole("alert");

async function submitSignIn(page, email, password = PASSWORD) {
  await page.getByLabel("E-mail address").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

async function askForReset(page, email) {
  await page.goto("/sign-in");
  await page.getByRole("link", { name: /forgot/i }).click();
  await expect(page).toHaveURL("/forgot-password");
  await page.getByLabel("E-mail address").fill(email);
  await page.getByRole("button", { name: "Send the link" }).click();
  await expect(page.getByText("Check your e-mail")).toBeVisible();
}

test("signing in leads back to the page asked for, and signing out ends a copy of the cookie too", async ({
  site,
  account,
  page,
  context,
  newClient,
}) => {
  const reply = await page.goto("/endpoints/new?kind=inbox");
  expect(reply.headers()).toMatchObject({
    "strict-transport-security": "max-age=31536000",
    "x-frame-options": "DENY",
    "cache-control": expect.stringContaining("no-store"),
  });
  await submitSignIn(page, account.email);
  await expect(page).toHaveURL("/endpoints/new?kind=inbox");
  expect(await context.cookies()).toContainEqual(
    expect.objectContaining({ name: "__Secure-authjs.session-token", secure: true, httpOnly: true, sameSite: "Lax" }),
  );
  for (const next of ["//127.0.0.1:1/", "/\\127.0.0.1:1/", "/.//127.0.0.1:1/", "http://127.0.0.1:1/"]) {
    const redirect = await context.request.get("/sign-in", { params: { next }, maxRedirects: 0 });
    expect(redirect.headers().location, next).toBe("/");
  }

  const [copy, otherBrowser] = [await newClient({ storageState: await context.storageState() }), await newClient()];
  await signIn(otherBrowser, site, account.email);
  expect(await isSignedIn(copy)).toBe(true);
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/sign-in");
  expect([await isSignedIn(copy), await isSignedIn(otherBrowser)]).toEqual([false, true]);
  expect(site.service.output).not.toMatch(/failed to|Error/);
});

test("a change that began on another site is refused, even on this host", async ({ site, account, page, context }) => {
  await signIn(context, site, account.email);
  await page.goto("/endpoints");
  await page.route("/endpoints", (route) => (route.request().method() === "POST" ? route.abort() : route.continue()));
  const posting = page.waitForRequest((request) => request.method() === "POST");
  await page.getByRole("button", { name: "Sign out" }).click();
  const action = await posting;
  const { "next-action": id, "content-type": type } = action.headers();
  const repeat = (headers) =>
    context.request.post("/endpoints", {
      data: action.postData(),
      headers: { "next-action": id, "content-type": type, ...headers },
      maxRedirects: 0,
    });
  for (const headers of [
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
    { origin: "https://127.0.0.1:1" },
    { origin: "null" },
  ]) {
    expect((await repeat(headers)).status()).toBe(403);
  }
  expect(await isSignedIn(context)).toBe(true);
  await repeat({ origin: site.url });
  expect(await isSignedIn(context)).toBe(false);
});

test("guesses are throttled alike for any address, and lock out no browser that has signed in before", async ({
  site,
  account,
  page,
  newClient,
}) => {
  const [usual, guesser] = [await newClient(), await newClient()];
  await signIn(usual, site, account.email);
  const { cookies } = await usual.request.storageState();
  // Guesses made together would each be given a CSRF cookie, and all but one be refused before they were counted.
  await guesser.request.get("/api/auth/csrf");
  const answers = [];
  for (const email of [account.email, "nobody@example.com"]) {
    await page.goto("/sign-in");
    await submitSignIn(page, email, "a wrong password");
    const wrong = await alertOf(page).innerText();
    await Promise.all(Array.from({ length: 9 }, (_, guess) => signIn(guesser, site, email, `guess ${guess}`)));
    await submitSignIn(page, email);
    await expect(alertOf(page)).toContainText("Too many wrong passwords");
    answers.push(wrong);
  }
  expect(answers[0]).toBe(answers[1]);

  const returning = await newClient({
    storageState: { cookies: cookies.filter(({ name }) => name === "known-browser"), origins: [] },
  });
  await signIn(returning, site, account.email);
  expect(await isSignedIn(returning)).toBe(true);
});

test("a mailed reset link works once and ends every session, and asking tells nothing", async ({
  site,
  account,
  page,
  newClient,
}) => {
  const oldBrowser = await newClient();
  await signIn(oldBrowser, site, account.email);
  await askForReset(page, "nobody@example.com");
  await expectAccessible(page);
  await askForReset(page, account.email.toUpperCase());
  await expect.poll(() => site.mail.to(account.email).length).toBe(1);
  expect(site.mail.to("nobody@example.com")).toEqual([]);
  expect(await isSignedIn(oldBrowser)).toBe(true);

  const [link] = /https:\S+/.exec(site.mail.to(account.email)[0].text);
  expect((await page.goto(link)).headers()["referrer-policy"]).toBe("no-referrer");
  await page.getByLabel("Password").fill(NEW_PASSWORD);
  await page.getByRole("button", { name: "Save and sign in" }).click();
  await expect(page).toHaveURL("/");
  await signIn(oldBrowser, site, account.email);
  expect(await isSignedIn(oldBrowser)).toBe(false);
  await page.goto(link);
  await expect(page.getByRole("heading")).toHaveText("This link has been used or has expired");
});

test("changing the password keeps this browser on its page, and ends the other sessions", async ({
  site,
  account,
  page,
  context,
  newClient,
}) => {
  const otherBrowser = await newClient();
  await Promise.all([signIn(context, site, account.email), signIn(otherBrowser, site, account.email)]);
  await page.goto("/settings");
  await page.getByRole("tab", { name: "Password" }).click();
  const asked = [];
  page.on("request", (request) => asked.push(new URL(request.url()).pathname));
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill(NEW_PASSWORD);
  await page.getByRole("button", { name: "Change password" }).click();
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  expect([await isSignedIn(context), await isSignedIn(otherBrowser)]).toEqual([true, false]);
  expect(asked).not.toContain("/sign-in");
});

test("the command's link lets a locked-out owner in, until it expires", async ({ site, account, page, newClient }) => {
  const { service } = site;
  const guesser = await newClient();
  await signIn(guesser, site, account.email, "first guess");
  await Promise.all(Array.from({ length: 10 }, () => signIn(guesser, site, account.email, "another guess")));
  await service.stop();
  const rescue = async (...args) =>
    /https:\S+/.exec((await runCommand(["reset-password", ...args], service.env)).output)[0];
  const [link, operatorsLink] = [await rescue(account.email), await rescue()];
  await service.start();
  await page.goto(link);
  await page.getByLabel("Password").fill(NEW_PASSWORD);
  await page.getByRole("button", { name: "Save and sign in" }).click();
  await expect(page).toHaveURL("/");

  await page.goto(operatorsLink);
  await expect(page.getByLabel("Password")).toBeVisible();
  await alterDatabase(service, "UPDATE account_tokens SET expires_at = now()");
  await page.reload();
  await expect(page.getByRole("heading")).toHaveText("This link has been used or has expired");
});
