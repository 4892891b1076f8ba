"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/use-read";
import { Alert } from "@/components/ui/alert";
import { QueryView } from "@/components/ui/query-view";
import { Skeleton } from "@/components/ui/skeleton";
import type { Attention } from "@/lib/history/attention";
import { Checklist } from "./checklist";
import { Concerns } from "./concerns";

function Loaded({ attention, isOperator }: { attention: Attention; isOperator: boolean }): ReactNode {
  const t = useTranslations("overview.attention");
  // Decided once, so that whoever is watching sees the last step tick rather than the list vanish.
  const [isNewcomer] = useState(!attention.first_steps.event);
  const hasConcerns = attention.data.length > 0;
  return (
    <div className="space-y-6">
      {hasConcerns && <Concerns concerns={attention.data} />}
      {isNewcomer && <Checklist done={attention.first_steps} isOperator={isOperator} />}
      {!hasConcerns && !isNewcomer && <Alert tone="success">{t("nothing")}</Alert>}
    </div>
  );
}

/** What the viewer should do next: mend an endpoint, or finish setting up. */
export function NextSteps({ isOperator }: { isOperator: boolean }): ReactNode {
  const query = useRead<Attention>("/attention", undefined, { refetchInterval: 3000 });
  return (
    <QueryView query={query} loading={<Skeleton className="h-12" />}>
      {(attention) => <Loaded attention={attention} isOperator={isOperator} />}
    </QueryView>
  );
}
