"use client";

import { CloudAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "./button";
import { EmptyState } from "./empty-state";

interface ErrorStateProps {
  title?: ReactNode;
  description?: ReactNode;
  onRetry?: () => void;
  retrying?: boolean;
}

export function ErrorState({ title, description, onRetry, retrying }: ErrorStateProps): ReactNode {
  const t = useTranslations("common");
  return (
    <div role="alert">
      <EmptyState
        icon={CloudAlert}
        tone="danger"
        title={title ?? t("loadFailed.title")}
        description={description ?? t("loadFailed.description")}
        action={
          onRetry && (
            <Button pending={retrying} onClick={onRetry}>
              {t("retry")}
            </Button>
          )
        }
      />
    </div>
  );
}
