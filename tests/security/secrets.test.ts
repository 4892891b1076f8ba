import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { ROUTES } from "../../lib/api/routes";
import { createEndpoint } from "../support/fixtures";
import { receiverForTest, scene, serviceForFile } from "../support/scene";
import { runCommand } from "./command";
import { folderForTest } from "./folder";
import { startMailServer } from "./mail-server";
import { createTenant, pathsOf, shownIn } from "./tenant";

const ALL_ROUTES = Object.values(ROUTES).flat();
const service = serviceForFile({ env: { TELM_LOG_LEVEL: "debug" } });

test.each([
  ["X-Telm-Signature", "v1=forged"],
  ["WEBHOOK-ID", "forged"],
  ["content-length", "0"],
  ["Transfer-Encoding", "chunked"],
  ["Host", "other.example"],
  ["X-Note", "one\r\nX-Added: two"],
  ["X-Note", "one\nX-Added: two"],
  ["X-Note: one\r\nX-Added", "two"],
])("the custom header %j: %j is refused, and not quoted", async (name, value) => {
  const fields = { url: "http://127.0.0.1:1/", events: ["user.left"], headers: { [name]: value } };
  const { status, json } = await service.operator.call("POST", "/endpoints", fields);
  expect([status, json.errors[0].path]).toEqual([422, expect.stringMatching(/^headers/)]);
  expect(json.detail).not.toMatch(/forged|two/);
});

test("stored credentials stay with their host", async () => {
  const { api, receiver, groupId } = await scene(service);
  const url = receiver.url.replace("//", "//user:url-password@");
  const { id, url: masked } = await createEndpoint(api, {
    url,
    group_ids: [groupId],
    headers: { "X-Token": "header-value" },
  });
  const sentAfter = async (change, { requests }) => {
    await api.patch(`/endpoints/${id}`, change);
    await api.post(`/endpoints/${id}/test`);
    return ["authorization", "x-token"].filter((name) => name in requests.at(-1).headers);
  };
  expect(await sentAfter({ url: `${masked}/moved` }, receiver)).toEqual(["authorization", "x-token"]);

  const other = await receiverForTest();
  const mask = new URL(masked).password;
  for (const change of [
    { url: masked.replace(String(receiver.port), String(other.port)) },
    { url: other.url, headers: { "X-Token": mask } },
  ]) {
    expect((await api.call("PATCH", `/endpoints/${id}`, change)).status).toBe(422);
  }
  expect(await sentAfter({ url: other.url }, other)).toEqual([]);
});

test("no secret is in any reply, in mail, in the log or in a dump, even when the receiver echoes them all", async () => {
  const mail = await startMailServer();
  onTestFinished(() => mail.close());
  await service.stop();
  await service.start(mail.env);
  const tenant = await createTenant(service);
  onTestFinished(() => tenant.receiver.close());
  const secrets = [...tenant.secrets, "word-of-the-relay"];
  const { attempts } = await tenant.admin.get(`/deliveries/${tenant.ids.deliveries}`);
  expect(attempts[0].response_body).toContain("signingSecrets");

  // Rotating would retire the secrets that the receiver echoes, and removals would empty the dump.
  const kept = ALL_ROUTES.filter(({ method, name }) => method !== "DELETE" && !/Secret$/.test(name));
  const search = async (routes) => {
    for (const route of routes) {
      for (const caller of [tenant.admin, service.operator]) {
        for (const path of pathsOf(tenant, route)) {
          const { text, headers } = await caller.call(route.method, path, route.body && {});
          expect(shownIn(text + [...headers], secrets), `${route.method} ${path}`).toEqual([]);
        }
      }
    }
  };
  await search(kept);
  await search(kept.filter(({ method }) => method === "GET"));
  for (const path of ["/healthz", "/metrics", "/api/v1/openapi.json"]) {
    const reply = await fetch(service.url + path, { headers: { authorization: `Bearer ${service.operator.key}` } });
    expect([reply.status, shownIn(await reply.text(), secrets)], path).toEqual([200, []]);
  }
  await expect
    .poll(() => mail.to(tenant.admin.email).map(({ subject }) => subject))
    .toContainEqual(expect.stringMatching(/failing/));
  expect(shownIn(JSON.stringify(mail.accepted), secrets)).toEqual([]);

  // This invitation stays in the outbox, with its link.
  mail.gate = () => Promise.reject(new Error("Down"));
  const { invitation_url: link } = await service.operator.post("/users", { email: "waiting@example.com" });
  secrets.push(new URL(link).searchParams.get("token"));
  await service.stop();
  const file = join(folderForTest(), "dump.gz");
  await runCommand(["backup", file], service.env);
  const dump = gunzipSync(readFileSync(file)).toString();
  expect(shownIn(dump, [tenant.admin.email, "signingSecrets"])).toHaveLength(2);
  expect(shownIn(dump, secrets)).toEqual([]);

  await service.start();
  await search(ALL_ROUTES.filter((route) => !kept.includes(route)));
  expect(service.output).toContain(tenant.ids.deliveries);
  expect(shownIn(service.output, secrets)).toEqual([]);
}, 240_000);
