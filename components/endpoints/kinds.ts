import { Hash, Inbox, type LucideIcon, MessagesSquare, Send, Webhook } from "lucide-react";
import { useTranslations } from "next-intl";
import type { EndpointView } from "@/lib/endpoints/view";

export type EndpointKind = EndpointView["kind"];

interface KindTraits {
  icon: LucideIcon;
  /** Whether the form asks for a URL. A signed kind that has one takes custom headers too. */
  hasUrl: boolean;
  /** Whether its requests are signed, so that its owner gets a secret. The others are chats. */
  signed: boolean;
}

/** In the form's order. Each kind's name and hint are under `endpoints.kinds` in the messages. */
export const KINDS: Record<EndpointKind, KindTraits> = {
  webhook: { icon: Webhook, hasUrl: true, signed: true },
  inbox: { icon: Inbox, hasUrl: false, signed: true },
  slack: { icon: Hash, hasUrl: true, signed: false },
  discord: { icon: MessagesSquare, hasUrl: true, signed: false },
  telegram: { icon: Send, hasUrl: false, signed: false },
};

/** What to call an endpoint: its description, else where it leads. */
export function useEndpointName(): (endpoint: Pick<EndpointView, "kind" | "url" | "description">) => string {
  const t = useTranslations("endpoints.kinds");
  return ({ kind, url, description }) =>
    description ?? (KINDS[kind].signed ? url?.replace(/^https:\/\//, "") : undefined) ?? t(`${kind}.name`);
}
