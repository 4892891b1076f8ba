import { afterAll, beforeEach, expect, test } from "vitest";
import { withMailDefaults } from "../../lib/outbound/mail";
import { alterDatabase } from "../support/alter-database";
import { createAdmin, createEndpoint, createGroup, joined, PASSWORD } from "../support/fixtures";
import { receiverForTest, scene, serviceForFile, serviceForTest } from "../support/scene";
import { ON_SERVER } from "../support/storage";
import { startMailServer } from "./mail-server";

const mail = await startMailServer();
const service = serviceForFile({ env: mail.env });
afterAll(() => mail.close());
beforeEach(() => {
  mail.gate = async () => {};
});

/** An admin with a dead receiver. */
async function owner(description = undefined) {
  const groupId = await createGroup(service);
  const admin = await createAdmin(service, [groupId], { password: PASSWORD });
  const receiver = await receiverForTest(503);
  const endpoint = await createEndpoint(admin, { url: `${receiver.url}/private-path`, description });
  const notices = async () => (await admin.get("/notices")).data.length;
  return {
    admin,
    endpoint,
    subjects: () => mail.to(admin.email).map(({ subject }) => subject.split(":")[0]),
    async fail(events = 1) {
      await service.operator.post("/events", Array(events).fill(joined(groupId)));
      await expect.poll(async () => (await admin.get("/deliveries?status=pending")).data).toEqual([]);
    },
    async recover() {
      const before = await notices();
      receiver.answer = 200;
      await admin.post(`/endpoints/${endpoint.id}/enable`);
      await service.operator.post("/events", joined(groupId));
      await expect.poll(notices).toBe(before + 1);
    },
  };
}

/** Deleting an endpoint starts an upkeep round, which spares the wait for the timer's. */
async function nudge(instance = service) {
  const { id } = await createEndpoint(instance.operator, { url: "http://127.0.0.1:1/", events: ["user.left"] });
  await instance.operator.delete(`/endpoints/${id}`);
}

const pollNudging = (read) => expect.poll(() => nudge().then(read), { interval: 200, timeout: 60_000 });

test("an owner gets one mail for each change, however many events fail", async () => {
  const { admin, endpoint, fail, recover, subjects } = await owner("Alerts <b>\r\nBcc: other@example.com");
  await fail(30);
  await recover();
  await expect.poll(subjects).toEqual(["Endpoint failing", "Endpoint disabled", "Endpoint recovered"]);
  const [first] = mail.to(admin.email);
  expect(first.from.value).toEqual([{ name: "Telm", address: "hooks@example.com" }]);
  expect([first.html, first.bcc]).toEqual([false, undefined]);
  expect(first.text).toContain("HTTP 503");
  expect(first.text).toContain(`${service.url}/endpoints/${endpoint.id}`);
  expect(first.text).not.toContain("private-path");
});

test("mail waits through an outage and a restart, then arrives in order and in its owner's language", async () => {
  mail.gate = () => Promise.reject(Object.assign(new Error("Come back later"), { responseCode: 451 }));
  const { admin, fail, recover, subjects } = await owner();
  await alterDatabase(service, `UPDATE users SET locale = 'ms' WHERE id = '${admin.id}'`);
  await fail();
  await recover();
  await expect.poll(() => service.output).toContain("will be tried again");
  await service.stop();
  mail.gate = async () => {};
  await service.start();
  await pollNudging(subjects).toEqual(["Titik akhir gagal", "Titik akhir pulih"]);
  const tries = mail.offered.filter(({ to }) => to.text === admin.email);
  expect(new Set(tries.map(({ messageId }) => messageId)).size).toBe(2);
  expect(service.output).not.toContain("word-of-the-relay");
});

test("a mail server that hangs holds up no other chore", async () => {
  let release = () => {};
  mail.gate = () => new Promise((resolve) => (release = resolve));
  const { admin, fail, subjects } = await owner();
  await fail();
  await expect.poll(() => mail.offered.at(-1)?.to.text).toBe(admin.email);

  const { api, endpoint, publish, settled } = await scene(service);
  await api.post(`/endpoints/${endpoint.id}/pause`);
  await publish(900);
  await api.post(`/endpoints/${endpoint.id}/enable`, { backlog: "cancel" });
  await expect
    .poll(async () => (await api.call("GET", `/deliveries?endpoint_id=${endpoint.id}&status=pending`)).json.data)
    .toEqual([]);
  await settled("cancelled", 900);
  expect(subjects()).toEqual([]);
  release();
  await expect.poll(subjects).toEqual(["Endpoint failing"]);
});

test("an invitation is mailed with the link that the operator was given", async () => {
  const { email, invitation_url: link } = await service.operator.post("/users", { email: "invited@example.com" });
  await expect.poll(() => mail.to(email).map(({ text }) => text)).toEqual([expect.stringContaining(link)]);
});

test.runIf(ON_SERVER)("of two instances, one sends each mail", async () => {
  const second = await serviceForTest({ env: { ...mail.env, DATABASE_URL: service.env.DATABASE_URL } });
  const addresses = Array.from({ length: 20 }, (_, index) => `pair-${index}@example.com`);
  await Promise.all(addresses.map((email, index) => [service, second][index % 2].operator.post("/users", { email })));
  await Promise.all([nudge(), nudge(second)]);
  await pollNudging(() => addresses.map((address) => mail.to(address).length)).toEqual(addresses.map(() => 1));
});

test("a password goes to another machine only over TLS with a trusted certificate", () => {
  const options = (url) => Object.fromEntries(new URL(withMailDefaults(url)).searchParams);
  expect(options("smtp://user:secret@mail.example.com").requireTLS).toBe("true");
  expect(options("smtp://user:secret@127.0.0.1.example.com")).not.toHaveProperty(["tls.rejectUnauthorized"]);
  expect(options("smtp://user:secret@mail.example.com?requireTLS=false").requireTLS).toBe("false");
});
