import { RefreshCw } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { activateSecretAction, rotateSecretAction } from "@/app/(dashboard)/endpoints/actions";
import { FormDialog } from "@/components/data/form-dialog";
import { useAction } from "@/components/data/use-action";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Radio } from "@/components/ui/choice";
import { Fieldset } from "@/components/ui/field";
import { SecretDialog } from "@/components/ui/secret-dialog";
import { Time } from "@/components/ui/time";
import { toast } from "@/components/ui/toast-store";
import type { EndpointView } from "@/lib/endpoints/view";

const DELAY_SECONDS = { week: 604_800, day: 86_400, hour: 3600, now: 0 };

interface DialogProps {
  endpoint: EndpointView;
  onClose: () => void;
}

function RotateDialog({ endpoint, onClose }: DialogProps): ReactNode {
  const t = useTranslations("endpoints.secret");
  const rotate = useAction(rotateSecretAction);
  if (rotate.data) {
    return (
      <SecretDialog
        title={t("rotated")}
        description={t("purpose")}
        label={t("new")}
        value={rotate.data.secret}
        onDone={onClose}
      />
    );
  }
  return (
    <FormDialog
      title={t("rotate")}
      description={t("rotateHint")}
      submitLabel={t("generate")}
      action={rotate}
      onSubmit={(values) => rotate.mutate({ ...values, id: endpoint.id })}
      onClose={onClose}
    >
      <Fieldset label={t("when")}>
        {(Object.keys(DELAY_SECONDS) as (keyof typeof DELAY_SECONDS)[]).map((delay) => (
          <Radio
            key={delay}
            name="activate_in_seconds"
            value={DELAY_SECONDS[delay]}
            defaultChecked={delay === "day"}
            label={t(`delays.${delay}`)}
            hint={delay === "now" && t("atOnceHint")}
          />
        ))}
      </Fieldset>
      {endpoint.next_secret_activates_at && <Alert tone="warning">{t("replacesStaged")}</Alert>}
    </FormDialog>
  );
}

function ActivateDialog({ endpoint, onClose }: DialogProps): ReactNode {
  const t = useTranslations("endpoints.secret");
  const activate = useAction(activateSecretAction, () => {
    onClose();
    toast.success(t("activated"));
  });
  return (
    <FormDialog
      title={t("activateTitle")}
      submitLabel={t("activate")}
      action={activate}
      onSubmit={() => activate.mutate(endpoint.id)}
      onClose={onClose}
    >
      <p>{t("activateWarning")}</p>
    </FormDialog>
  );
}

export function SecretTab({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints.secret");
  const [dialog, setDialog] = useState<"rotate" | "activate">();
  const activatesAt = endpoint.next_secret_activates_at;
  const close = (): void => setDialog(undefined);
  return (
    <Card title={t("title")} description={t("purpose")} className="max-w-3xl">
      <div className="space-y-4">
        <p>{t("lost")}</p>
        {activatesAt && (
          <Alert
            title={t("staged")}
            actions={
              <Button size="sm" onClick={() => setDialog("activate")}>
                {t("activate")}
              </Button>
            }
          >
            {t.rich("stagedHint", { time: () => <Time value={activatesAt} format="absolute" /> })}
          </Alert>
        )}
        <Button onClick={() => setDialog("rotate")}>
          <RefreshCw aria-hidden />
          {t("rotate")}
        </Button>
      </div>
      {dialog === "rotate" && <RotateDialog endpoint={endpoint} onClose={close} />}
      {dialog === "activate" && <ActivateDialog endpoint={endpoint} onClose={close} />}
    </Card>
  );
}
