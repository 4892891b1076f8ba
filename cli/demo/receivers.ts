import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import { EVENT_TYPES, type EventType } from "@/lib/protocol/events";
import { chance, GROUPS, pick } from "./made-up";

interface Reply {
  afterMs: number;
  status: number;
  type: string;
  body: string;
}

const json = (status: number, body: object, afterMs: number): Reply => ({
  afterMs,
  status,
  type: "application/json",
  body: JSON.stringify(body),
});

interface Receiver {
  path: string;
  endpoint: { description: string; events: readonly EventType[]; group_ids?: number[] };
  reply(): Reply;
}

export const RECEIVERS: Receiver[] = [
  {
    path: "/healthy",
    endpoint: { description: "Moderation archive (healthy)", events: EVENT_TYPES },
    reply: () => json(200, { stored: true }, randomInt(5, 40)),
  },
  {
    path: "/flaky",
    endpoint: {
      description: "Shared ban list (flaky)",
      events: ["spam.detected", "user.banned", "user.kicked", "user.muted"],
    },
    reply: () =>
      chance(0.35)
        ? json(pick([500, 503]), { error: "The database is busy" }, randomInt(200, 900))
        : json(202, { queued: true }, randomInt(60, 400)),
  },
  {
    path: "/dead",
    endpoint: {
      description: "Old welcome bot (dead)",
      events: ["user.joined", "user.left"],
      group_ids: GROUPS.slice(0, 2).map(({ id }) => id),
    },
    reply: () => ({ afterMs: randomInt(2, 10), status: 502, type: "text/html", body: "<h1>502 Bad Gateway</h1>" }),
  },
];

/** Serves all the receivers on loopback, and gives their origin. */
export async function startReceivers(): Promise<string> {
  const server = createServer(async (request, response) => {
    request.resume();
    const reply = RECEIVERS.find(({ path }) => path === request.url)?.reply() ?? json(404, { error: "Not found" }, 0);
    await setTimeout(reply.afterMs);
    response.writeHead(reply.status, { "content-type": reply.type }).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
