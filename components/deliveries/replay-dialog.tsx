import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { replayMatchingAction } from "@/app/(dashboard)/deliveries/actions";
import { Alert } from "@/components/ui/alert";
import { Radio } from "@/components/ui/choice";
import { Fieldset } from "@/components/ui/field";
import type { DeliverySummary } from "@/lib/history/deliveries";
import { BulkDialog } from "./bulk-dialog";
import type { Filters } from "./use-filters";

interface ReplayDialogProps {
  filters: Filters;
  /** With none, it replays what matches the filters. */
  selection: DeliverySummary[];
  onClose: (isStarted: boolean) => void;
}

export function ReplayDialog({ filters, selection, onClose }: ReplayDialogProps): ReactNode {
  const t = useTranslations("deliveries.replay");
  const [status, setStatus] = useState(filters.status?.trim().toLowerCase() ?? "failed");
  const isSelection = selection.length > 0;
  const statuses = isSelection ? selection.map((row) => row.status) : [status];
  return (
    <BulkDialog
      kind="replay"
      action={replayMatchingAction}
      input={isSelection ? { ids: selection.map(({ id }) => id) } : { ...filters, status }}
      onClose={onClose}
    >
      {!isSelection && !filters.status && (
        <Fieldset label={t("which")}>
          {(["failed", "any"] as const).map((value) => (
            <Radio
              key={value}
              name="status"
              label={t(value)}
              checked={status === value}
              onChange={() => setStatus(value)}
            />
          ))}
        </Fieldset>
      )}
      {statuses.some((one) => one === "succeeded" || one === "any") && (
        <Alert tone="warning">{t("duplicateWarning")}</Alert>
      )}
    </BulkDialog>
  );
}
