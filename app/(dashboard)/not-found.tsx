import { SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button-link";
import { EmptyState } from "@/components/ui/empty-state";

export default function DashboardNotFound(): ReactNode {
  const t = useTranslations("common.notFound");
  return (
    <>
      <h1 className="sr-only">{t("title")}</h1>
      <EmptyState
        icon={SearchX}
        title={t("title")}
        description={t("description")}
        action={<ButtonLink href="/">{t("home")}</ButtonLink>}
      />
    </>
  );
}
