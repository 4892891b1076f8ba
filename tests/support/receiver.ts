import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { buffer } from "node:stream/consumers";

/**
 * A scriptable receiver on loopback. Set `answer` to a status, to `{status, headers, body}`, or to a function of the
 * request and the response that gives one of those. A function that gives nothing answers by itself, or never.
 */
export async function startReceiver(answer = 200, { host = "127.0.0.1", tls = undefined } = {}) {
  async function handle(incoming, response) {
    const raw = await buffer(incoming).catch(() => undefined);
    if (!raw) return;
    const body = raw.toString();
    const { method, url, headers, rawHeaders } = incoming;
    const request = { method, url, headers, rawHeaders, raw, body, json: JSON.parse(body), at: Date.now() };
    receiver.requests.push(request);
    const reply = typeof receiver.answer === "function" ? await receiver.answer(request, response) : receiver.answer;
    if (typeof reply === "number") response.writeHead(reply).end();
    else if (reply?.status) response.writeHead(reply.status, reply.headers).end(reply.body);
  }

  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await once(server.listen(0, host), "listening");
  const { port } = server.address();
  const receiver = {
    server,
    port,
    url: `${tls ? "https" : "http"}://${host.includes(":") ? `[${host}]` : host}:${port}/hook`,
    answer,
    requests: [],
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
  return receiver;
}
