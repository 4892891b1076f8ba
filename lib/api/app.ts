import { type Context, Hono } from "hono";
import type { Caller } from "@/lib/accounts/access";
import { authenticateKey } from "@/lib/accounts/authenticate";
import { AppError, notFound } from "@/lib/platform/errors";
import { explain } from "@/lib/platform/explain";
import { toDocument } from "@/lib/platform/raw-json";
import { INNGEST_PATH, type Service } from "@/lib/platform/service";
import { type Locale, text } from "@/lib/platform/text";
import { PUSH_PATH } from "@/lib/telegram/bot";
import { receivePushed, SECRET_HEADER } from "@/lib/telegram/push";
import { checkHealth } from "./health";
import { renderMetrics } from "./metrics";
import { openApiDocument } from "./openapi";
import { problemResponse } from "./problem";
import { readBody, readQuery } from "./request";
import { jsonText, type Route } from "./route";
import { ROUTES } from "./routes";

const NO_BODY = toDocument({});

/** A real call carries one run's step results, and is far smaller. */
const LARGEST_INNGEST_CALL_BYTES = 8 * 1024 * 1024;

function refuseInngestCall(): never {
  throw new AppError(
    "too_large",
    text("A call from Inngest can be at most 8 MiB.", "Panggilan daripada Inngest tidak boleh melebihi 8 MiB."),
  );
}

/** Inngest's SDK reads a whole body before it checks the signature, so a stranger's must be cut short here. */
async function limitInngestCall(request: Request): Promise<Request> {
  const { url, method, headers } = request;
  const declared = headers.get("content-length");
  if (Number(declared) > LARGEST_INNGEST_CALL_BYTES) refuseInngestCall();
  if (declared !== null || !request.body) return request;
  // Not Hono's `bodyLimit`, which can't copy a request of its Node.js server while the global `Request` is left alone.
  const reader = request.body.getReader();
  const chunks: Uint8Array[] = [];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > LARGEST_INNGEST_CALL_BYTES) refuseInngestCall();
    chunks.push(read.value);
  }
  return new Request(url, { method, headers: [...headers], body: Buffer.concat(chunks) });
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
      return service.scheduler.handleRequest(await limitInngestCall(context.req.raw));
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
