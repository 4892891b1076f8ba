"use client";

import { clsx } from "clsx";
import { Ellipsis } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Drawer } from "@/components/ui/drawer";
import { SectionList } from "./section-list";
import { isWithin, SECTIONS } from "./sections";

// Four labels and "More" are what fits at 360 px in both languages.
const PINNED_SECTIONS = SECTIONS.slice(0, 4);

function tabStyles(active: boolean): string {
  return clsx(
    "flex h-14 flex-auto flex-col items-center justify-center gap-0.5 rounded-lg px-1 text-[0.6875rem] font-medium whitespace-nowrap -outline-offset-2",
    active ? "text-accent" : "text-muted",
  );
}

export function TabBar({ account }: { account: ReactNode }): ReactNode {
  const t = useTranslations("nav");
  const pathname = usePathname();
  const [menuOpen, setMenuOpen] = useState(false);
  const current = PINNED_SECTIONS.find(({ href }) => isWithin(pathname, href));

  function closeMenu(): void {
    setMenuOpen(false);
  }

  return (
    <>
      <nav aria-label={t("main")} className="fixed inset-x-0 bottom-0 z-20 flex border-t bg-surface px-1 lg:hidden">
        {PINNED_SECTIONS.map(({ name, href, icon: Icon }) => (
          <Link
            key={name}
            href={href}
            aria-current={name === current?.name ? "page" : undefined}
            className={tabStyles(name === current?.name)}
          >
            <Icon aria-hidden className="size-5" />
            {t(name)}
          </Link>
        ))}
        <button type="button" aria-haspopup="dialog" onClick={() => setMenuOpen(true)} className={tabStyles(!current)}>
          <Ellipsis aria-hidden className="size-5" />
          {t("more")}
        </button>
      </nav>
      <Drawer open={menuOpen} onClose={closeMenu} title={t("more")} footer={account}>
        <SectionList onNavigate={closeMenu} />
      </Drawer>
    </>
  );
}
