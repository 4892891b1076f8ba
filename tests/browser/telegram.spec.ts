import { createAdmin, joined, PASSWORD } from "../support/fixtures";
import { startService } from "../support/service";
import { person, startBotApi } from "../telegram/bot-api";
import { expect, expectAccessible, signIn, test } from "./harness";

test("an admin links Telegram, learns that the bot is no admin, and sets up alerts", async ({ page, context }) => {
  const telegram = await startBotApi();
  const service = await startService({ pages: true, env: telegram.env });
  try {
    const admin = await createAdmin(service, [], { password: PASSWORD });
    await signIn(context, service, admin.email);
    const aisha = person();
    const chat = telegram.addChat({ bot: "member", owner: aisha });

    await page.goto(`${service.url}/settings?tab=telegram`);
    await page.getByRole("button", { name: "Link Telegram" }).click();
    const link = new URL(await page.getByRole("link", { name: "Open Telegram" }).getAttribute("href"));
    await expectAccessible(page);
    telegram.privateChat(aisha).say(aisha, { text: `/start ${link.searchParams.get("start")}` });
    await expect(page.getByText("Linked to Aïsha")).toBeVisible();
    await expect.poll(async () => (await admin.get("/groups")).data).toHaveLength(1);

    await page.goto(`${service.url}/groups`);
    await expect(page.getByRole("row", { name: /Gophers/ })).toContainText("The bot is not an admin here");

    await page.goto(`${service.url}/endpoints/new?kind=telegram`);
    await page.getByLabel("Chat", { exact: true }).selectOption("Gophers");
    await page.getByRole("radio", { name: /Raids only/ }).check();
    await page.getByLabel("Within this many seconds").fill("1");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Create endpoint" }).click();
    await expect(page.getByText("20 joins or detections within 1 s")).toBeVisible();

    const newest = async (status) => (await admin.get(`/deliveries?status=${status}`)).data[0]?.id;
    await service.operator.post("/events", joined(chat.id));
    await expect.poll(() => newest("cancelled")).toBeDefined();
    await page.goto(`${service.url}/deliveries/${await newest("cancelled")}`);
    await expect(page.getByText("Not announced")).toBeVisible();

    await service.operator.post(
      "/events",
      Array.from({ length: 25 }, (_, index) => joined(chat.id, index + 1)),
    );
    await expect.poll(() => newest("succeeded")).toBeDefined();
    await page.goto(`${service.url}/deliveries/${await newest("succeeded")}`);
    await expect(page.getByText(/Possible raid .*in Gophers: 25 joined/).first()).toBeVisible();
  } finally {
    await service.close();
    await telegram.close();
  }
});
