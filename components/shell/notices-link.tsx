"use client";

import { Bell } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { ButtonLink } from "@/components/ui/button-link";
import type { Unread } from "@/lib/notices/unread";

export function NoticesLink({ initial }: { initial: number }): ReactNode {
  const unread = useRead<Unread>("/notices/unread", undefined, { refetchInterval: 30_000 }).data?.count ?? initial;
  const label = useTranslations("nav")("notices", { count: unread });
  return (
    <ButtonLink
      href="/settings?tab=notices"
      variant="ghost"
      size="icon"
      aria-label={label}
      title={label}
      className="relative"
    >
      <Bell aria-hidden />
      {unread > 0 && (
        <span className="absolute -top-0.5 -right-0.5 min-w-4 rounded-full bg-danger-solid px-1 text-center text-[0.625rem]/4 font-semibold text-on-solid">
          {unread > 99 ? "99+" : unread}
        </span>
      )}
    </ButtonLink>
  );
}
