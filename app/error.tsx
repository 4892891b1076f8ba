"use client";

import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useTransition } from "react";
import { CentredShell } from "@/components/shell/centred-shell";
import { Button } from "@/components/ui/button";

interface PageErrorProps {
  error: Error & { digest?: string };
  reset: () => void;
}

export default function PageError({ error, reset }: PageErrorProps): ReactNode {
  const t = useTranslations("common");
  const router = useRouter();
  const [retrying, startRetry] = useTransition();

  function retry(): void {
    startRetry(() => {
      router.refresh();
      reset();
    });
  }

  return (
    <CentredShell title={t("pageError.title")} description={t("pageError.description")}>
      <Button variant="primary" className="w-full" pending={retrying} onClick={retry}>
        {t("retry")}
      </Button>
      {error.digest && (
        <p className="mt-4 text-center text-xs text-muted">{t("pageError.reference", { digest: error.digest })}</p>
      )}
    </CentredShell>
  );
}
