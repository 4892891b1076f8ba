"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Alert } from "./alert";
import { Button } from "./button";
import { ErrorState } from "./error-state";
import { SkeletonRows } from "./skeleton";

interface QueryViewProps<Data> {
  query: Pick<UseQueryResult<Data>, "data" | "error" | "isFetching"> & { refetch: () => unknown };
  loading?: ReactNode;
  empty?: ReactNode;
  /** An empty array, unless told. */
  isEmpty?: (data: Data) => boolean;
  describeError?: (error: Error) => ReactNode;
  children: (data: Data) => ReactNode;
}

function isEmptyArray(data: unknown): boolean {
  return Array.isArray(data) && data.length === 0;
}

export function QueryView<Data>({
  query,
  loading = <SkeletonRows />,
  empty,
  isEmpty = isEmptyArray,
  describeError,
  children,
}: QueryViewProps<Data>): ReactNode {
  const t = useTranslations("common");
  const { data, error, isFetching } = query;
  const showsEmpty = data !== undefined && empty !== undefined && isEmpty(data);

  function retry(): void {
    query.refetch();
  }

  // "Nothing here" may only be claimed on the word of a fetch that worked.
  if (error && (data === undefined || showsEmpty)) {
    return <ErrorState description={describeError?.(error)} onRetry={retry} retrying={isFetching} />;
  }
  if (data === undefined) {
    return (
      <div role="status">
        <span className="sr-only">{t("loading")}</span>
        {loading}
      </div>
    );
  }
  if (showsEmpty) return empty;
  return (
    <>
      {error && (
        <Alert
          tone="warning"
          className="m-3"
          actions={
            <Button size="sm" pending={isFetching} onClick={retry}>
              {t("retry")}
            </Button>
          }
        >
          {t("refreshFailed")}
        </Alert>
      )}
      {children(data)}
    </>
  );
}
