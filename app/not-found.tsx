import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CentredShell } from "@/components/shell/centred-shell";
import { ButtonLink } from "@/components/ui/button-link";

export default function NotFound(): ReactNode {
  const t = useTranslations("common.notFound");
  return (
    <CentredShell title={t("title")} description={t("description")}>
      <ButtonLink href="/" variant="primary" className="w-full">
        {t("home")}
      </ButtonLink>
    </CentredShell>
  );
}
