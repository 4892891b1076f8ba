import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { folderForTest, processForTest } from "../cli/process";
import { createEndpoint, createGroup, joined } from "../support/fixtures";
import { freePort } from "../support/ports";
import { serviceForFile } from "../support/scene";

const service = serviceForFile();
const NEXT = "node_modules/next/dist/bin/next";

/** An application with nothing but the example. Inside the checkout, it would take on our instrumentation.ts. */
async function buildNextApp() {
  const folder = folderForTest();
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  cpSync("examples/receivers/route.js", join(folder, "app/webhooks/route.js"));
  // Turbopack follows no link out of its root.
  writeFileSync(join(folder, "next.config.mjs"), 'export default { turbopack: { root: "/" } };');
  const env = { PATH: process.env.PATH, NEXT_TELEMETRY_DISABLED: "1" };
  const build = processForTest(process.execPath, [NEXT, "build", folder], { env });
  expect(await build.exited, build.stdout + build.stderr).toBe(0);
  return folder;
}

test.each([
  ["Express", () => [process.execPath, "examples/receivers/express.mjs"]],
  ["Next.js", async () => [process.execPath, NEXT, "start", await buildNextApp(), "--hostname", "127.0.0.1"]],
  ["Python", () => ["python3", "examples/receivers/receiver.py"]],
  ["PHP", (port) => ["php", "-S", `127.0.0.1:${port}`, "examples/receivers/receiver.php"]],
])("the %s receiver handles real deliveries once each, and passes the check-up", async (_, commandFor) => {
  const api = service.operator;
  const [groupId, port] = [await createGroup(service), await freePort()];
  const { id } = await createEndpoint(api, { url: `http://127.0.0.1:${port}/webhooks`, group_ids: [groupId] });
  // The receiver gets the staged secret, so it is tried on both sides of a rotation.
  const { secret } = await api.post(`/endpoints/${id}/rotate-secret`);
  const [command, ...args] = await commandFor(port);
  // The system's interpreters come before any version manager's.
  const env = {
    PATH: `/usr/bin:${process.env.PATH}`,
    PORT: port,
    TELM_WEBHOOK_SECRET: secret,
    TMPDIR: folderForTest(),
  };
  const receiver = processForTest(command, args, { env });
  await expect.poll(async () => (await api.post(`/endpoints/${id}/test`)).ok).toBe(true);
  await api.post(`/endpoints/${id}/activate-secret`);

  const succeeded = async () =>
    (await api.get(`/deliveries?endpoint_id=${id}&type=user.joined&status=succeeded&limit=100`)).data;
  const attempts = async () => (await succeeded()).reduce((sum, delivery) => sum + delivery.attempt_count, 0);
  const data = String.raw`{"user":{"id":1},"ref":9007199254740993,"text":"Привет 😀 \ud83d\ude00 \u0000 \\ud83d \ud83d"}`;
  await api.post("/events", `{"type":"user.joined","group_id":${groupId},"data":${data}}`);
  await api.post("/events", Array(63).fill(joined(groupId)));
  await api.post("/events", joined(groupId, 1, { data: { user: { id: 1 }, text: "é\n".repeat(60_000) } }));
  await expect.poll(async () => (await succeeded()).length).toBe(65);
  const ids = (await succeeded()).map((delivery) => delivery.id);
  await api.post(`/deliveries/${ids[0]}/replay`);
  await expect.poll(attempts).toBe(66);

  const { checks } = await api.post(`/endpoints/${id}/check-up`);
  expect(checks.filter(({ name, grade }) => name !== "speed" && grade !== "pass")).toEqual([]);
  await receiver.printed(`Handled ping ${(await api.post(`/endpoints/${id}/test`)).delivery_id}`);
  const handled = (receiver.stdout + receiver.stderr).match(/(?<=Handled user\.joined )\w+/g);
  expect(handled.sort()).toEqual(ids.sort());
});
