import { clsx } from "clsx";
import { Ban, Eye, LogIn, LogOut, type LucideIcon, ShieldAlert, UserX, VolumeX } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { TONE_FILL, TONE_TEXT, type Tone } from "@/components/ui/tone";
import type { EndpointOutcome } from "@/lib/history/events/browse";
import type { EventType } from "@/lib/protocol/events";

export type Outcome = EndpointOutcome["outcome"];

/** In the order in which a list of them is shown. The reasons for having no delivery are neutral. */
export const OUTCOME_TONES: Partial<Record<Outcome, Tone>> = {
  delivered: "success",
  queued: "info",
  retrying: "warning",
  held: "warning",
  failed: "danger",
  cancelled: "neutral",
};

export function OutcomeBadge({ outcome, count }: { outcome: Outcome; count?: number }): ReactNode {
  const t = useTranslations("events.outcomes");
  return (
    <Badge tone={OUTCOME_TONES[outcome]}>
      {t(`${outcome}.name`)}
      {count !== undefined && <span className="tabular-nums"> {count}</span>}
    </Badge>
  );
}

const TYPE_MARKS: Record<EventType, [LucideIcon, Tone]> = {
  "spam.detected": [ShieldAlert, "warning"],
  "message.suspicious": [Eye, "warning"],
  "user.banned": [Ban, "danger"],
  "user.kicked": [UserX, "danger"],
  "user.muted": [VolumeX, "danger"],
  "user.joined": [LogIn, "info"],
  "user.left": [LogOut, "neutral"],
};

export function TypeMark({ type }: { type: EventType }): ReactNode {
  const [Icon, tone] = TYPE_MARKS[type];
  return (
    <span
      className={clsx("grid size-7 shrink-0 place-items-center rounded-lg border", TONE_FILL[tone], TONE_TEXT[tone])}
    >
      <Icon aria-hidden className="size-3.5" />
    </span>
  );
}
