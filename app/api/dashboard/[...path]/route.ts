import { getLocale } from "next-intl/server";
import { getService } from "@/app/_server/service";
import { callerOrRefuse } from "@/app/_server/session";
import { createRouter } from "@/lib/api/app";
import { ROUTES } from "@/lib/api/routes";
import { perService } from "@/lib/platform/service";

// The REST API's reads, for a session in place of a key. Changes go through server actions, which check their origin.
const reads = Object.values(ROUTES)
  .flat()
  .filter(({ method }) => method === "GET");

const router = perService("dashboard reads", (service) =>
  createRouter(service, "/api/dashboard", reads, { authenticate: callerOrRefuse, locale: () => getLocale() }),
);

export async function GET(request: Request): Promise<Response> {
  return router(await getService()).fetch(request);
}
