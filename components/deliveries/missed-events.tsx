import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { sendMissedAction } from "@/app/(dashboard)/deliveries/actions";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/select";
import { BulkDialog } from "./bulk-dialog";

const HOURS = { hour: 1, day: 24, week: 7 * 24, all: null };
type Period = keyof typeof HOURS;

function MissedDialog({ endpointId, onClose }: { endpointId: string; onClose: () => void }): ReactNode {
  const t = useTranslations("deliveries.missed");
  const [period, setPeriod] = useState<Period>("day");
  // Fixed, so that what is sent is what was counted.
  const [openedAt] = useState(Date.now);
  const hours = HOURS[period];
  return (
    <BulkDialog
      kind="missed"
      action={(input) => sendMissedAction(endpointId, input)}
      input={{ since: hours && new Date(openedAt - hours * 3_600_000).toISOString() }}
      onClose={onClose}
    >
      <Field label={t("period")} hint={t("hint")}>
        <Select value={period} onChange={(event) => setPeriod(event.target.value as Period)}>
          {(Object.keys(HOURS) as Period[]).map((name) => (
            <option key={name} value={name}>
              {t(`periods.${name}`)}
            </option>
          ))}
        </Select>
      </Field>
    </BulkDialog>
  );
}

export function MissedEvents({ endpointId }: { endpointId: string }): ReactNode {
  const t = useTranslations("deliveries.missed");
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Card
        title={t("card")}
        description={t("description")}
        actions={
          <Button size="sm" onClick={() => setOpen(true)}>
            {t("title")}
          </Button>
        }
      />
      {isOpen && <MissedDialog endpointId={endpointId} onClose={() => setOpen(false)} />}
    </>
  );
}
