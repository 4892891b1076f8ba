import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { isIPv6 } from "node:net";
import type { Settings } from "@/lib/platform/settings";
import { PACKAGE_ROOT } from "./package-root";

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Loads Next.js, which serves the dashboard. */
export async function loadPages(server: Server, { host, port }: Settings, dev: boolean): Promise<PageHandler> {
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  // Next.js calls itself to follow an action's redirect. Behind a TLS proxy it would otherwise try https on this port.
  process.env.__NEXT_PRIVATE_ORIGIN = `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const { default: next } = await import("next");
  const pages = next({ dev, dir: PACKAGE_ROOT, hostname: host, port, httpServer: server });
  await pages.prepare();
  return pages.getRequestHandler();
}
