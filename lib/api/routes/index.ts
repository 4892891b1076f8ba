import type { Route } from "@/lib/api/route";
import { accountRoutes } from "./accounts";
import { checkUpRoute } from "./check-up";
import { deliveryRoutes } from "./deliveries";
import { endpointRoutes } from "./endpoints";
import { eventHistoryRoutes } from "./event-history";
import { eventRoutes } from "./events";
import { statisticsRoutes } from "./statistics";
import { systemRoutes } from "./system";
import { telegramRoutes } from "./telegram";

/** By the OpenAPI tag that they go under. */
export const ROUTES: Record<string, Route[]> = {
  Events: [...eventRoutes, ...eventHistoryRoutes],
  Endpoints: [...endpointRoutes, checkUpRoute],
  Deliveries: deliveryRoutes,
  Statistics: statisticsRoutes,
  Accounts: accountRoutes,
  System: systemRoutes,
  Telegram: telegramRoutes,
};
