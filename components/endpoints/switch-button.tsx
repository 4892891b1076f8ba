import { Pause, Play } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { enableEndpointAction, pauseEndpointAction } from "@/app/(dashboard)/endpoints/actions";
import { useErrorText } from "@/components/data/form";
import { FormDialog } from "@/components/data/form-dialog";
import { useAction } from "@/components/data/use-action";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { Radio } from "@/components/ui/choice";
import { Fieldset } from "@/components/ui/field";
import { QueryView } from "@/components/ui/query-view";
import { toast } from "@/components/ui/toast-store";
import type { Backlog } from "@/lib/endpoints/backlog";
import type { EndpointView } from "@/lib/endpoints/view";

function BacklogChoice({ backlog }: { backlog: Backlog }): ReactNode {
  const t = useTranslations("endpoints.enable");
  return (
    <>
      <dl className="grid grid-cols-2 gap-3">
        {(["held", "failed"] as const).map((part) => (
          <div key={part} className="flex flex-col justify-between rounded-lg border bg-sunken p-3">
            <dt className="text-code text-muted">{t(part)}</dt>
            <dd className="text-xl font-semibold tabular-nums">
              {t(backlog[part].exact ? "exactly" : "moreThan", { count: backlog[part].count })}
            </dd>
          </div>
        ))}
      </dl>
      {backlog.held.count + backlog.failed.count > 0 && (
        <Fieldset label={t("question")}>
          {(["send", "cancel"] as const).map((choice) => (
            <Radio
              key={choice}
              boxed
              name="backlog"
              value={choice}
              defaultChecked={choice === "send"}
              label={t(`${choice}.name`)}
              hint={t(`${choice}.hint`)}
            />
          ))}
        </Fieldset>
      )}
    </>
  );
}

function EnableDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const t = useTranslations("endpoints.enable");
  const query = useRead<Backlog>(`/endpoints/${id}/backlog`, undefined, { gcTime: 0 });
  const enable = useAction(enableEndpointAction, () => {
    onClose();
    toast.success(t("done"));
  });
  return (
    <FormDialog
      title={t("title")}
      submitLabel={t("button")}
      action={enable}
      disabledReason={query.data ? undefined : t("counting")}
      onSubmit={({ backlog }) => enable.mutate({ id, backlog })}
      onClose={onClose}
    >
      <QueryView query={query}>{(backlog) => <BacklogChoice backlog={backlog} />}</QueryView>
    </FormDialog>
  );
}

export function SwitchButton({ endpoint: { id, status } }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints");
  const errorText = useErrorText();
  const [enabling, setEnabling] = useState(false);
  const pause = useAction(pauseEndpointAction);
  return (
    <>
      {status === "enabled" ? (
        <Button
          pending={pause.isPending}
          onClick={() => pause.mutate(id, { onError: (error) => toast.error(errorText(error)) })}
        >
          <Pause aria-hidden />
          {t("pause")}
        </Button>
      ) : (
        <Button variant="primary" onClick={() => setEnabling(true)}>
          <Play aria-hidden />
          {t("enable.button")}
        </Button>
      )}
      {enabling && <EnableDialog id={id} onClose={() => setEnabling(false)} />}
    </>
  );
}
