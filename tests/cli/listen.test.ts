import { once } from "node:events";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { generateSecret } from "@/lib/protocol/signature";
import { verify } from "@/lib/protocol/verify";
import { createAdmin, createGroup, joined } from "../support/fixtures";
import { receiverForTest, serviceForFile } from "../support/scene";
import { commandForTest } from "./process";

// The address guard is at its default, which refuses the receiver's address.
const service = serviceForFile({ env: { TELM_ALLOW_NETWORKS: "" } });

async function follower() {
  const [groupId, receiver] = await Promise.all([createGroup(service), receiverForTest()]);
  const admin = await createAdmin(service, [groupId]);
  return {
    groupId,
    receiver,
    admin,
    publish: (...members) =>
      service.operator.post(
        "/events",
        members.map((member) => joined(groupId, member)),
      ),
    members: () => receiver.requests.map(({ json }) => json.data.user.id),
    async listen(...args) {
      const command = commandForTest(service, admin.key, "listen", "--forward", receiver.url, ...args);
      await command.printed("Forwarding");
      return command;
    },
  };
}

test("it forwards the caller's new events exactly, signed with the secret that it prints", async () => {
  const { groupId, receiver, publish, listen } = await follower();
  await publish(1);
  const command = await listen();
  await service.operator.post("/events", joined(await createGroup(service)));
  const data = '{"user":{"id":2},"ref":9007199254740993,"2":1.50,"1":"\\u0000\\ud83d}\\"😀"}';
  const { ids } = await service.operator.post("/events", `{"type":"user.left","group_id":${groupId},"data":${data}}`);
  await command.printed(new RegExp(`user.left +${groupId} +${ids[0]} +200`));

  const [{ body, headers }, ...others] = receiver.requests;
  const [secret] = command.stderr.match(/whsec_\S+/);
  expect(others).toEqual([]);
  expect(body.endsWith(`"group_id":${groupId},"data":${data}}`)).toBe(true);
  expect(verify(body, headers, secret)).toEqual(new Webhook(secret).verify(body, headers));
  expect(headers["x-telm-event-id"]).toBe(ids[0]);
});

test("it leaves no gap when the installation, the receiver or it itself goes away", async () => {
  const { receiver, publish, members, listen } = await follower();
  const first = await listen();
  expect(await service.stop()).toBe(0);
  await first.printed("Waiting to go on");
  await receiver.close();
  await service.start();
  await publish(1, 2);
  await first.printed("Waiting for it");
  await once(receiver.server.listen(receiver.port, "127.0.0.1"), "listening");
  await first.printed(/200.*\n.*200/);
  first.child.kill("SIGINT");
  expect(await first.exited).toBe(0);

  await publish(3);
  const second = await listen("--from", first.stderr.match(/--from (\S+)/)[1]);
  await expect.poll(members).toEqual([1, 2, 3]);
  expect(second.stderr).toContain(first.stderr.match(/whsec_\S+/)[0]);
});

test("it can start from the beginning, filter, use a given secret and print JSON", async () => {
  const { groupId, receiver, publish, listen } = await follower();
  await publish(...Array.from({ length: 250 }, (_, index) => index));
  await service.operator.post("/events", joined(groupId, 7, { type: "user.left" }));
  receiver.answer = { status: 500, body: "Broken" };
  const secret = generateSecret();
  const command = await listen("--from", "start", "--events", "User.Left, user.banned", "--secret", secret, "--json");
  await command.printed("Broken");
  expect(JSON.parse(command.stdout)).toMatchObject({ type: "user.left", ok: false, status_code: 500 });
  expect(verify(receiver.requests[0].raw, receiver.requests[0].headers, secret).type).toBe("user.left");
  expect(command.stderr).not.toContain(secret);
});

test("a wrong key or receiver address ends it with the cause", async () => {
  const unknown = commandForTest(service, "nope", "listen", "--forward", "localhost:4000");
  const portOnly = commandForTest(service, "nope", "listen", "--forward", "4000");
  expect([await unknown.exited, await portOnly.exited]).toEqual([1, 1]);
  expect(unknown.stderr).toBe("This API key is unknown or has been revoked.\n");
  expect(portOnly.stderr).toContain("Write it like http://localhost:4000");
});

test("the journal holds a request until its caller has an event", async () => {
  const { admin, publish } = await follower();
  const { next_cursor } = await admin.get("/journal?from=now&wait=0.3");
  const waiting = admin.get(`/journal?cursor=${next_cursor}&wait=30`);
  await service.operator.post("/events", joined(await createGroup(service)));
  const { ids } = await publish(1);
  expect((await waiting).data.map(({ id }) => id)).toEqual(ids);
});
