import { useQuery } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { ActionResult } from "@/app/_server/action";
import { useErrorText } from "@/components/data/form";
import { ProblemError } from "@/components/data/problem-error";
import { useAction } from "@/components/data/use-action";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Dialog } from "@/components/ui/dialog";
import { ProgressBar } from "@/components/ui/progress-bar";
import { QueryView } from "@/components/ui/query-view";
import { Skeleton } from "@/components/ui/skeleton";
import type { BulkResult, JobView } from "@/lib/history/bulk";

function JobProgress({ id }: { id: string }): ReactNode {
  const t = useTranslations("deliveries.bulk");
  const query = useRead<JobView>(`/jobs/${id}`, undefined, {
    refetchInterval: ({ state }) => !state.data?.finished_at && 500,
  });
  return (
    <QueryView query={query} loading={<Skeleton className="h-16" />}>
      {({ queued, total, finished_at: finishedAt }) => (
        <div className="space-y-2">
          <p role="status" className="font-medium">
            {t("progress", { queued, total })}
          </p>
          <ProgressBar label={t("progressLabel")} value={finishedAt ? total : queued} max={total} />
          <p className="text-muted">{t(finishedAt ? "finished" : "running")}</p>
        </div>
      )}
    </QueryView>
  );
}

interface BulkDialogProps {
  /** Names its messages. */
  kind: "replay" | "missed";
  action: (input: object) => Promise<ActionResult<BulkResult>>;
  input: object;
  /** Says whether anything was queued. */
  onClose: (isStarted: boolean) => void;
  children: ReactNode;
}

/** Shows how many there are, asks, and then follows the job. */
export function BulkDialog({ kind, action, input, onClose, children }: BulkDialogProps): ReactNode {
  const t = useTranslations(`deliveries.${kind}`);
  const all = useTranslations();
  const errorText = useErrorText();
  const start = useAction(action);
  const counted = useQuery({
    queryKey: [kind, input],
    staleTime: "static",
    gcTime: 0,
    async queryFn() {
      const result = await action({ ...input, dry_run: true });
      if ("problem" in result) throw new ProblemError(result.problem);
      return result.value;
    },
  });

  if (start.data?.job_id) {
    const close = (): void => onClose(true);
    return (
      <Dialog
        open
        onClose={close}
        title={t("title")}
        footer={
          <Button data-autofocus onClick={close}>
            {all("common.close")}
          </Button>
        }
      >
        <JobProgress id={start.data.job_id} />
      </Dialog>
    );
  }
  const error = start.error ?? counted.error;
  const count = (start.data ?? counted.data)?.count;
  const summary = count === undefined ? all("deliveries.bulk.counting") : t("count", { count });
  return (
    <ConfirmDialog
      open
      onClose={() => onClose(false)}
      title={t("title")}
      description={t("description")}
      confirmLabel={t("confirm", { count: count ?? 0 })}
      disabledReason={count ? undefined : summary}
      pending={start.isPending}
      error={error ? errorText(error) : undefined}
      onConfirm={() => start.mutate(input)}
    >
      {children}
      {!counted.error && (
        <p role="status" className="font-medium">
          {summary}
        </p>
      )}
    </ConfirmDialog>
  );
}
