import type { Metadata } from "next";
import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { getService } from "@/app/_server/service";
import { LinkForm } from "@/components/auth/link-form";
import { CentredShell } from "@/components/shell/centred-shell";
import { ButtonLink } from "@/components/ui/button-link";
import { findLink, type LinkPurpose } from "@/lib/accounts/links";

interface LinkPageProps {
  searchParams: Promise<{ token?: string | string[] }>;
}

interface LinkPage {
  Page(props: LinkPageProps): Promise<ReactNode>;
  generateMetadata(): Promise<Metadata>;
}

/** Opening a link doesn't spend it, so a mail scanner or a chat's preview does no harm. */
export function linkPage(purpose: LinkPurpose): LinkPage {
  return {
    async Page({ searchParams }) {
      const t = await getTranslations("auth");
      const token = String((await searchParams).token ?? "");
      const link = await findLink((await getService()).db, token);
      if (link?.purpose !== purpose) {
        return (
          <CentredShell title={t("spent")} description={t(`${purpose}.spent`)}>
            <ButtonLink href="/sign-in" variant="primary" className="w-full">
              {t("title")}
            </ButtonLink>
          </CentredShell>
        );
      }
      return (
        <CentredShell title={t(`${purpose}.title`)} description={t(`${purpose}.description`)}>
          <LinkForm token={token} purpose={purpose} email={link.email} name={link.name} />
        </CentredShell>
      );
    },
    generateMetadata: async () => ({ title: (await getTranslations("auth"))(`${purpose}.title`) }),
  };
}
