import { useAll } from "@/components/data/use-read";
import type { EndpointView } from "@/lib/endpoints/view";
import { useEndpointName } from "./kinds";

/** Names the viewer's endpoints by their ids. Until the list has loaded, an endpoint goes by its id. */
export function useEndpointNames(): (id: string) => string {
  const nameOf = useEndpointName();
  const names = new Map(useAll<EndpointView>("/endpoints").data?.map((endpoint) => [endpoint.id, nameOf(endpoint)]));
  return (id) => names.get(id) ?? id;
}
