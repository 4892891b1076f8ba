import { expect, test } from "vitest";
import { readSettings } from "@/lib/platform/settings";
import { createEndpoint } from "../support/fixtures";
import { freePort } from "../support/ports";
import { expectRefusal } from "../support/refusal";
import { serviceForTest } from "../support/scene";
import { startService } from "../support/service";
import { ENCRYPTION_KEY } from "../support/storage";

test("the defaults are the documented ones, and an empty value is unset", () => {
  expect(readSettings({ PORT: "", DATABASE_URL: " " })).toMatchObject({
    port: 3000,
    host: "127.0.0.1",
    publicUrl: "http://localhost:3000",
    databaseUrl: undefined,
    allowedNetworks: [],
    retryDelaysMs: [1, 5, 30, 120, 360].map((minutes) => minutes * 60_000),
    timeoutMs: 15_000,
    retentionMs: 30 * 86_400_000,
  });
  expect(readSettings({ TELM_RETRY_SCHEDULE: " 250ms, 1.5S ,2 m,1h,1d," }).retryDelaysMs).toEqual([
    250, 1500, 120_000, 3_600_000, 86_400_000,
  ]);
});

test.for([
  ["PORT", "http"],
  ["PORT", "70000"],
  ["TELM_PUBLIC_URL", "hooks.example.com"],
  ["TELM_PUBLIC_URL", "https://example.com/hooks"],
  ["DATABASE_URL", "mysql://127.0.0.1/telm"],
  ["TELM_ENCRYPTION_KEY", "a".repeat(31)],
  ["TELM_OPERATOR_KEY", "a".repeat(31)],
  ["TELM_ALLOW_NETWORKS", "localhost"],
  ["TELM_ALLOW_NETWORKS", "127.0.0.0/8,10.0.0.0/33"],
  ["TELM_RETRY_SCHEDULE", "1m,5"],
  ["TELM_RETRY_SCHEDULE", ","],
  ["TELM_TIMEOUT", "0s"],
  ["TELM_RETENTION", "1 month"],
])("%s=%s is refused by name", ([name, value]) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name} must`));
});

test("a server needs an encryption key", () => {
  expect(() => readSettings({ DATABASE_URL: "postgres://127.0.0.1/telm" })).toThrow(/^TELM_ENCRYPTION_KEY is required/);
});

test("a bad setting or an absent server stops the start, in one line and without the password", async () => {
  const DATABASE_URL = `postgres://telm:hunter2@127.0.0.1:${await freePort()}/telm`;
  await expect(startService({ env: { DATABASE_URL, TELM_TIMEOUT: "15" } })).rejects.toThrow(
    /^Exited with 1: TELM_TIMEOUT must .*\n$/,
  );
  await expect(startService({ env: { DATABASE_URL } })).rejects.toThrow(
    /^Exited with 1: The database in DATABASE_URL can't be reached(?!.*hunter2).*\n$/,
  );
});

test("another encryption key stops the start and harms nothing; with no allowed networks, private URLs are refused", async () => {
  const service = await serviceForTest({ env: { TELM_ALLOW_NETWORKS: "" } });
  const api = service.operator;
  const { id } = await createEndpoint(api, { kind: "inbox" });
  await service.stop();
  await expect(service.start({ TELM_ENCRYPTION_KEY: `not-${ENCRYPTION_KEY}` })).rejects.toThrow(
    /Exited with 1: TELM_ENCRYPTION_KEY is not the key/,
  );
  await service.start({ TELM_ENCRYPTION_KEY: ENCRYPTION_KEY });
  expect((await api.post(`/endpoints/${id}/test`)).ok).toBe(true);

  const reply = await api.call("POST", "/endpoints", { url: "http://localhost:9/hook", events: ["user.left"] });
  expectRefusal(reply, 422, { path: "url", cause: /TELM_ALLOW_NETWORKS=127\.0\.0\.0\/8/ });
});
