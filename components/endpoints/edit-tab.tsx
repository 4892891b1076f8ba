import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { deleteEndpointAction, updateEndpointAction } from "@/app/(dashboard)/endpoints/actions";
import { DeleteDialog } from "@/components/data/delete-dialog";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { toast } from "@/components/ui/toast-store";
import type { EndpointView } from "@/lib/endpoints/view";
import { toInput } from "./form/draft";
import { EndpointForm } from "./form/endpoint-form";
import { useEndpointName } from "./kinds";

function DeleteCard({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints.delete");
  const nameOf = useEndpointName();
  const router = useRouter();
  const [asking, setAsking] = useState(false);
  const remove = useAction(deleteEndpointAction, () => {
    toast.success(t("done"));
    router.replace("/endpoints");
  });
  const button = (
    <Button variant="danger-outline" onClick={() => setAsking(true)}>
      {t("button")}
    </Button>
  );
  return (
    <>
      <Card title={t("button")} description={t("warning")} actions={button} />
      {asking && (
        <DeleteDialog
          title={t("title", { name: nameOf(endpoint) })}
          description={t("warning")}
          submitLabel={t("button")}
          action={{ error: remove.error, isPending: remove.isPending || remove.isSuccess }}
          onSubmit={() => remove.mutate(endpoint.id)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

export function EditTab({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints.form");
  const [, setTab] = useQueryState("tab");
  const update = useAction(updateEndpointAction, () => {
    toast.success(t("saved"));
    void setTab(null);
  });
  return (
    <div className="max-w-3xl space-y-10">
      <EndpointForm
        kind={endpoint.kind}
        saved={endpoint}
        error={update.error}
        pending={update.isPending}
        onSubmit={(draft) => update.mutate({ ...toInput(draft), id: endpoint.id })}
      />
      <DeleteCard endpoint={endpoint} />
    </div>
  );
}
