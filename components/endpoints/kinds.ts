import { Inbox, type LucideIcon, Webhook } from "lucide-react";
import { useTranslations } from "next-intl";
import type { EndpointView } from "@/lib/endpoints/view";

export type EndpointKind = EndpointView["kind"];

interface KindTraits {
  icon: LucideIcon;
  /** Whether the form asks for a URL and custom headers. */
  hasUrl: boolean;
  /** Whether its requests are signed, so that its owner gets a secret. */
  signed: boolean;
}

/** In the form's order. Each kind's name and hint are under `endpoints.kinds` in the messages. */
export const KINDS: Record<EndpointKind, KindTraits> = {
  webhook: { icon: Webhook, hasUrl: true, signed: true },
  inbox: { icon: Inbox, hasUrl: false, signed: true },
};

/** What to call an endpoint: its description, else where it leads. */
export function useEndpointName(): (endpoint: Pick<EndpointView, "kind" | "url" | "description">) => string {
  const t = useTranslations("endpoints.kinds");
  return ({ kind, url, description }) => description ?? url?.replace(/^https:\/\//, "") ?? t(`${kind}.name`);
}
