import type { Route } from "@/lib/api/route";
import { accountRoutes } from "./accounts";
import { deliveryRoutes } from "./deliveries";
import { endpointRoutes } from "./endpoints";
import { eventRoutes } from "./events";

/** By the OpenAPI tag that they go under. */
export const ROUTES: Record<string, Route[]> = {
  Events: eventRoutes,
  Endpoints: endpointRoutes,
  Deliveries: deliveryRoutes,
  Accounts: accountRoutes,
};
