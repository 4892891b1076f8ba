import { type Context, Hono } from "hono";
import type { Caller } from "@/lib/accounts/access";
import { authenticateKey } from "@/lib/accounts/authenticate";
import { notFound } from "@/lib/platform/errors";
import { explain } from "@/lib/platform/explain";
import { toDocument } from "@/lib/platform/raw-json";
import { INNGEST_PATH, type Service } from "@/lib/platform/service";
import type { Locale } from "@/lib/platform/text";
import { PUSH_PATH } from "@/lib/telegram/bot";
import { receivePushed, SECRET_HEADER } from "@/lib/telegram/push";
import { checkHealth } from "./health";
import { renderMetrics } from "./metrics";
import { openApiDocument } from "./openapi";
import { problemResponse } from "./problem";
import { readBody, readBytes, readQuery } from "./request";
import { jsonText, type Route } from "./route";
import { ROUTES } from "./routes";

const NO_BODY = toDocument({});

/** Inngest's SDK reads a whole body before it checks the signature, so a stranger's must be cut short here. */
async function withLimitedBody(request: Request): Promise<Request> {
  const { url, method, headers } = request;
  return request.body ? new Request(url, { method, headers: [...headers], body: await readBytes(request) }) : request;
}

/** How a request says who is calling: by API key, or by the dashboard's session. */
export interface Door {
  authenticate(context: Context): Promise<Caller>;
  locale(context: Context): Promise<Locale> | Locale;
}

export function createRouter(service: Service, prefix: string, routes: Route[], door: Door): Hono {
  const router = new Hono({ strict: false });
  for (const route of routes) {
    router.on(route.method, prefix + route.path.replace(/{(\w+)}/g, ":$1"), async (context) => {
      // Before the body is read, so that a stranger can't make us hold one.
      const caller = await door.authenticate(context);
      const reply = await route.handle({
        service,
        caller,
        params: context.req.param(),
        query: route.query ? readQuery(context) : {},
        body: route.body ? await readBody(context) : NO_BODY,
        signal: () => context.req.raw.signal,
      });
      if (reply instanceof Response) return reply;
      return route.reply ? jsonText(JSON.stringify(reply), route.status) : new Response(null, { status: 204 });
    });
  }
  router.notFound(async (context) => problemResponse(notFound("route"), await door.locale(context)));
  router.onError(async (error, context) => problemResponse(explain(service, error), await door.locale(context)));
  return router;
}

/** Everything that programs call: the REST API, Inngest's and Telegram's calls, the health check and the metrics. */
export function createApi(service: Service): Hono {
  const authenticate = (context: Context): Promise<Caller> =>
    authenticateKey(service, /^Bearer +(.+)$/i.exec(context.req.header("authorization") ?? "")?.[1]);
  return createRouter(service, "/api/v1", Object.values(ROUTES).flat(), { authenticate, locale: () => "en" })
    .get("/api/v1/openapi.json", (context) => context.json(openApiDocument(service)))
    .all(INNGEST_PATH, async (context) => {
      if (!service.scheduler.handleRequest) return context.notFound();
      return service.scheduler.handleRequest(await withLimitedBody(context.req.raw));
    })
    .post(PUSH_PATH, async (context) => {
      await receivePushed(service, context.req.header(SECRET_HEADER), async () => (await readBody(context)).value);
      return context.body(null);
    })
    .get("/healthz", async () => {
      const health = await checkHealth(service);
      return jsonText(JSON.stringify(health), health.status === "ok" ? 200 : 503);
    })
    .get("/metrics", async (context) => renderMetrics(service, await authenticate(context)));
}
