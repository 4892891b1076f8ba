// Names are answered by a stub resolver, and only ever with loopback addresses.
import { once } from "node:events";
import { connect } from "node:net";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { parseEndpointUrl } from "@/lib/endpoints/url";
import { createGuardedConnector } from "@/lib/outbound/connector";
import { createHttpClient } from "@/lib/outbound/http-client";
import { shareLookups } from "@/lib/outbound/lookups";
import { readSettings } from "@/lib/platform/settings";
import { receiverForTest } from "../support/scene";

const { allowedNetworks } = readSettings({ TELM_ALLOW_NETWORKS: "127.0.0.0/30" });

function poster(lookUp, timeoutMs = 30_000) {
  const resolve = async (name) => (await lookUp(name)).map((address) => ({ address, family: 4 }));
  const post = createHttpClient(createGuardedConnector({ allowedNetworks, timeoutMs, resolve }), timeoutMs);
  return (url) =>
    post({ origin: parseEndpointUrl(url, allowedNetworks).origin, path: "/", headers: [], body: Buffer.from("{}") });
}

/** Listens and never accepts. Once its queue is full, Linux leaves further connections unanswered. */
async function startSilentListener(host, port) {
  const worker = new Worker(
    `require("node:net").createServer().listen(${JSON.stringify({ host, port, backlog: 1 })}, () => {
      require("node:worker_threads").parentPort.postMessage("listening");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    })`,
    { eval: true },
  );
  await once(worker, "message");
  const fillers = [connect(port, host), connect(port, host)];
  await Promise.all(fillers.map((socket) => once(socket, "connect")));
  onTestFinished(async () => {
    for (const socket of fillers) socket.destroy();
    await worker.terminate();
  });
}

test("a Unicode host is looked up and named in its ASCII form", async () => {
  const { port, requests } = await receiverForTest();
  const post = poster((name) => (name === "xn--bcher-kva.example" ? ["127.0.0.1"] : []));
  expect(await post(`http://Bücher.example:${port}`)).toMatchObject({ statusCode: 200 });
  expect(requests[0].headers.host).toBe(`xn--bcher-kva.example:${port}`);
});

test.runIf(process.platform === "linux").for(["refuses", "is silent"])(
  "when a name's first address %s, the next is tried",
  async (fault) => {
    const { port } = await receiverForTest();
    if (fault === "is silent") await startSilentListener("127.0.0.2", port);
    const post = poster(() => ["127.0.0.2", "127.0.0.1"]);
    expect(await post(`http://two.example:${port}`)).toMatchObject({ statusCode: 200, address: "127.0.0.1" });
  },
);

test("a name that leaves the allowed networks is refused at its next connection", async () => {
  const { port, requests } = await receiverForTest({ status: 200, headers: { connection: "close" } });
  const answers = [["127.0.0.1"], ["127.0.0.9"]];
  const post = poster(() => answers.shift());
  expect(await post(`http://moving.example:${port}`)).toMatchObject({ statusCode: 200 });
  expect(await post(`http://moving.example:${port}`)).toMatchObject({ failure: "address_blocked" });
  expect(requests).toHaveLength(1);
});

test("a name that doesn't exist, or whose lookup hangs, fails the attempt with its cause", async () => {
  const missing = poster(() => Promise.reject(Object.assign(new Error("No such host"), { code: "ENOTFOUND" })));
  expect(await missing("https://missing.example")).toMatchObject({ failure: "dns_failed" });

  let lookups = 0;
  const hanging = poster(() => new Promise(() => lookups++), 100);
  const results = await Promise.all(Array.from({ length: 8 }, () => hanging("https://hanging.example")));
  expect([results.map(({ failure }) => failure), lookups]).toEqual([Array(8).fill("timeout"), 1]);
});

test("names whose servers are silent take turns, and leave a thread for the others", async () => {
  const asked = [];
  const resolve = shareLookups((name) => new Promise((answer, fail) => asked.push({ name, answer, fail })));
  const timeOut = ({ fail }) => fail(Object.assign(new Error("Try again"), { code: "EAI_AGAIN" }));
  const first = Promise.allSettled(["a", "b"].map(resolve));
  asked.splice(0).forEach(timeOut);
  await first;

  const second = Promise.allSettled(["a", "b", "healthy"].map(resolve));
  await expect.poll(() => asked.map(({ name }) => name)).toEqual(["healthy", "a"]);
  asked[0].answer([]);
  timeOut(asked[1]);
  await expect.poll(() => asked[2]?.name).toBe("b");
  asked[2].answer([]);
  expect((await second).map(({ status }) => status)).toEqual(["rejected", "fulfilled", "fulfilled"]);
});
