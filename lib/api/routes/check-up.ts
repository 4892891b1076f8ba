import { type Route, route } from "@/lib/api/route";
import { checkUpReport, runCheckUp } from "@/lib/delivery/check-up";

export const checkUpRoute: Route = route({
  method: "POST",
  path: "/endpoints/{id}/check-up",
  name: "checkUpEndpoint",
  summary: "Send five test requests, two of which should be refused, and grade the receiver",
  reply: checkUpReport,
  handle: ({ service, caller, params }) => runCheckUp(service, caller, params.id),
});
