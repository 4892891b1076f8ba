"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { isWithin, SECTIONS } from "./sections";

export function SectionList({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const t = useTranslations("nav");
  const pathname = usePathname();
  return (
    <ul className="space-y-0.5">
      {SECTIONS.map(({ name, href, icon: Icon }) => (
        <li key={name}>
          <Link
            href={href}
            onClick={onNavigate}
            aria-current={isWithin(pathname, href) ? "page" : undefined}
            className="group flex h-11 items-center gap-2.5 rounded-lg border border-transparent px-2.5 font-medium text-muted hover:bg-hover hover:text-ink aria-[current]:border-line aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:shadow-card lg:h-9"
          >
            <Icon aria-hidden className="size-4 group-aria-[current]:text-accent" />
            {t(name)}
          </Link>
        </li>
      ))}
    </ul>
  );
}
