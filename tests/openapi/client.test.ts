import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { receiverForTest, serviceForFile } from "../support/scene";

const service = serviceForFile();

const PROGRAM = `
import { ok } from "@oazapfts/runtime";
import * as api from "./client.ts";

export async function useClient(key: string, url: string) {
  api.defaults.headers = { authorization: "Bearer " + key };
  const group = await ok(api.saveGroup(-1001234567890, { title: "Gophers" }));
  const endpoint = await ok(api.createEndpoint({ url, events: ["user.joined"], group_ids: [group.id] }));
  const { ids } = await ok(api.publishEvents({ type: "user.joined", group_id: group.id, data: { user: { id: 42 } } }));
  const { data } = await ok(api.listDeliveries({ endpointId: endpoint.id, limit: 1 }));
  const delivery = await ok(api.getDelivery(data[0].id));
  const ping = await ok(api.testEndpoint(endpoint.id, { type: "ping" }));
  // @ts-expect-error: the types know which events exist
  const refusal = await api.createEndpoint({ url, events: ["user.danced"] });
  return { isSameEvent: delivery.event_id === ids[0], pinged: ping.ok, refused: refusal.status };
}`;

function run(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
}

test("a client that oazapfts generates from the document compiles strictly and works", async () => {
  // Inside the checkout, so that the client finds its runtime.
  mkdirSync("test-results", { recursive: true });
  const folder = resolve(mkdtempSync("test-results/client-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [document, client, program] = ["openapi.json", "client.ts", "program.ts"].map((name) => join(folder, name));
  writeFileSync(document, JSON.stringify(await service.operator.get("/openapi.json")));
  writeFileSync(program, PROGRAM);
  run("node_modules/oazapfts/dist/cli.js", document, client);
  const options = "--ignoreConfig --strict --noEmit --skipLibCheck --allowImportingTsExtensions".split(" ");
  run("node_modules/typescript/bin/tsc", ...options, program);

  const { useClient } = await import(program);
  const receiver = await receiverForTest();
  expect(await useClient(service.operator.key, receiver.url)).toEqual({
    isSameEvent: true,
    pinged: true,
    refused: 422,
  });
});
