import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterAll, describe, expect, test } from "vitest";
import { createAuthority, createCertificate } from "../support/certificates";
import { joined } from "../support/fixtures";
import { expectRefusal } from "../support/refusal";
import { receiverForTest, scene, serviceForFile } from "../support/scene";

const authority = createAuthority();
const authorityFile = join(tmpdir(), `telm-authority-${process.pid}.pem`);
writeFileSync(authorityFile, authority.cert);
afterAll(() => rmSync(authorityFile));

const service = serviceForFile({
  env: { TELM_RETRY_SCHEDULE: "100ms", TELM_TIMEOUT: "3s", NODE_EXTRA_CA_CERTS: authorityFile },
});

const rawReply = (bytes) => (_request, response) => void response.socket.end(bytes);

async function deliver(options, status) {
  const here = await scene(service, options);
  await here.publish();
  return { ...here, ...(await here.settled(status)) };
}

describe("the status decides", () => {
  test.for([
    ["202", 202],
    ["204", 204],
    ["299", 299],
    ["an HTML page", { status: 200, headers: { "content-type": "text/html" }, body: "<h1>Error</h1>" }],
    ["broken gzip", { status: 200, headers: { "content-encoding": "gzip" }, body: "plain" }],
    ["HTTP/1.0 with no length", rawReply("HTTP/1.0 200 OK\r\n\r\nok")],
    ["early hints first", rawReply("HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n")],
    ["a body cut short", rawReply("HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nok")],
    ["a body that stalls", (_request, response) => void response.write("ok")],
  ])("%s is a success, after one request", async ([, answer]) => {
    const { attempts, receiver } = await deliver({ answer }, "succeeded");
    expect(attempts).toMatchObject([{ error: null }]);
    expect(receiver.requests).toHaveLength(1);
  });

  test("binary bytes are logged as text", async () => {
    const body = Buffer.from([0x6f, 0x6b, 0x00, 0xff, 0xed, 0xa0, 0x80]);
    const { attempts } = await deliver({ answer: { status: 200, headers: { "x-name": "é" }, body } }, "succeeded");
    expect(attempts[0].response_body).toMatch(/^ok\uFFFD+$/);
  });

  test("of a 1 GB body, 4 KiB is kept and the rest is not read", async () => {
    let closed: Promise<unknown>;
    let sentMib = 0;
    function* countedChunks() {
      for (const chunk = Buffer.alloc(2 ** 20, "a"); sentMib < 1024; sentMib++) yield chunk;
    }
    const answer = (_request, response) => {
      closed = once(response, "close");
      Readable.from(countedChunks()).pipe(response);
    };
    const { attempts } = await deliver({ answer }, "succeeded");
    await closed;
    expect(attempts[0].response_body).toBe("a".repeat(4096));
    // What the two sockets can buffer is a few megabytes.
    expect(sentMib).toBeLessThan(100);
  });

  test.for([301, 302, 307, 308])("%i is not followed, and the log shows where it pointed", async (status) => {
    const elsewhere = await receiverForTest();
    const { attempts } = await deliver({ answer: { status, headers: { location: elsewhere.url } } }, "failed");
    expect(attempts[0]).toMatchObject({ error: "redirect", response_headers: { location: elsewhere.url } });
    expect(elsewhere.requests).toEqual([]);
  });
});

describe("a failure has a code, a cause and a fix, and is retried", () => {
  const secure = (options) => async () => ({
    url: (await receiverForTest(200, { tls: createCertificate(options) })).url,
  });
  const answering = (answer) => () => ({ answer });

  test.for([
    ["unauthorized", answering(401)],
    ["wrong_path", answering(404)],
    ["rejected", answering(400)],
    ["rate_limited", answering(429)],
    ["server_error", answering(502)],
    ["timeout", answering(() => {})],
    ["connection_closed", answering(rawReply(""))],
    ["bad_response", answering(rawReply("220 mail ready\r\n"))],
    ["bad_response", answering(rawReply("HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: a\r\n\r\n"))],
    ["certificate_expired", secure({ issuer: authority, expired: true })],
    ["certificate_mismatch", secure({ issuer: authority, ip: "127.0.0.2" })],
    ["certificate_untrusted", secure({})],
    ["tls_failed", async () => ({ url: (await receiverForTest()).url.replace("http", "https") })],
  ])("%s (%#)", async ([error, arrange]) => {
    const { attempts } = await deliver(await arrange(), "failed");
    const explained = { error, error_cause: expect.stringMatching(/\w/), error_fix: expect.stringMatching(/\w/) };
    expect(attempts).toMatchObject([explained, explained]);
  });

  test("connection_refused", async () => {
    const { receiver, publish, settled } = await scene(service);
    receiver.server.close();
    await publish();
    const refused = { error: "connection_refused", address: "127.0.0.1", status_code: null };
    expect((await settled("failed")).attempts).toMatchObject([refused, refused]);
  });
});

describe("the request", () => {
  test("goes over TLS to a trusted receiver", async () => {
    const receiver = await receiverForTest(200, { tls: createCertificate({ issuer: authority }) });
    await deliver({ url: receiver.url }, "succeeded");
    expect(receiver.requests).toHaveLength(1);
  });

  test("keeps the URL's path and query, and sends its password as Basic authentication and shows it nowhere", async () => {
    const receiver = await receiverForTest(({ headers }) => ({ status: 200, body: `Hello ${headers.authorization}` }));
    const url = `http://aïsha:p%40ss:w0rd@１２７.０.０.１:${receiver.port}/привет/a%2Fb?x=1&y=a b#fragment`;
    const { api, endpoint, attempts } = await deliver({ url }, "succeeded");
    const basic = Buffer.from("aïsha:p@ss:w0rd").toString("base64");
    expect(receiver.requests).toMatchObject([
      { url: `/${encodeURI("привет")}/a%2Fb?x=1&y=a%20b`, headers: { authorization: `Basic ${basic}` } },
    ]);
    const shown = JSON.stringify([endpoint, attempts, await api.get("/endpoints"), service.output]);
    for (const secret of ["w0rd", basic]) expect(shown).not.toContain(secret);
  });

  const hasIpv6 = Object.values(networkInterfaces()).some((list) => list.some(({ address }) => address === "::1"));
  test.runIf(hasIpv6)("reaches an IPv6 literal", async () => {
    const { url } = await receiverForTest(200, { host: "::1" });
    expect((await deliver({ url }, "succeeded")).attempts).toMatchObject([{ address: "::1" }]);
  });

  test("carries custom headers, which are masked, survive an edit and can't replace ours", async () => {
    const { api, endpoint, receiver, attempts } = await deliver({ headers: { "X-Token": " sesame " } }, "succeeded");
    const path = `/endpoints/${endpoint.id}`;
    expect(JSON.stringify([endpoint, attempts])).not.toContain("sesame");
    await api.patch(path, { headers: { ...endpoint.headers, "X-Team": 7 } });
    await api.post(`${path}/test`);
    expect(receiver.requests.map(({ headers }) => [headers["x-token"], headers["x-team"]])).toEqual([
      ["sesame", undefined],
      ["sesame", "7"],
    ]);
    for (const [name, value] of Object.entries({ "X-TELM-Signature": "a", Host: "a", "X-A": "a\r\nX-B: b" })) {
      expectRefusal(await api.call("PATCH", path, { headers: { [name]: value } }), 422, { path: `headers.${name}` });
    }
  });

  test("is not charged for a connection that the receiver closed while it was idle", async () => {
    const { receiver, publish, settled, deliveries } = await scene(service);
    // The worst moment: the close crosses the next request on the wire.
    receiver.answer = (_request, { socket }) => {
      socket.removeAllListeners("data").once("data", () => socket.resetAndDestroy());
      return 200;
    };
    for (let count = 1; count <= 4; count++) {
      await publish();
      await settled("succeeded", count);
    }
    expect((await deliveries()).map(({ attempt_count }) => attempt_count)).toEqual([1, 1, 1, 1]);
    expect(receiver.requests).toHaveLength(4);
  });

  test("can be found in the log whatever its text holds", async () => {
    const { api, groupId, settled, deliveries } = await scene(service);
    const user = { id: 1, username: "odd_one", first_name: "a\0b \ud800" };
    const data = { user, message: { id: 1, text: "Привет 🎉 \0 bitcoin" }, decision: {} };
    await api.post("/events", [joined(groupId), { type: "spam.detected", group_id: groupId, data }]);
    await settled("succeeded", 2);
    for (const q of ["bitcoin", "Привет", "@odd_one"]) {
      await expect.poll(() => deliveries(`q=${q}`), { message: q }).toMatchObject([{ type: "spam.detected" }]);
    }
  });
});
