"use client";

import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { createEndpointAction } from "@/app/(dashboard)/endpoints/actions";
import { useAction } from "@/components/data/use-action";
import { SecretDialog } from "@/components/ui/secret-dialog";
import { toInput } from "./form/draft";
import { EndpointForm } from "./form/endpoint-form";
import { type EndpointKind, KINDS } from "./kinds";

export function NewEndpoint({ kind }: { kind: EndpointKind }): ReactNode {
  const t = useTranslations("endpoints.secret");
  const router = useRouter();
  const [leaving, setLeaving] = useState(false);
  const create = useAction(createEndpointAction, (created) => {
    if (!KINDS[created.kind].signed) leave(created.id);
  });
  const created = create.data;

  function leave(id: string): void {
    setLeaving(true);
    create.reset();
    router.replace(`/endpoints/${id}`);
  }

  return (
    <>
      <EndpointForm
        kind={kind}
        error={create.error}
        pending={create.isPending || leaving}
        onSubmit={(draft) => create.mutate({ kind: draft.kind, ...toInput(draft) })}
      />
      {created && !leaving && (
        <SecretDialog
          title={t("created")}
          description={t(created.kind === "inbox" ? "inboxPurpose" : "purpose")}
          label={t("title")}
          value={created.secret}
          onDone={() => leave(created.id)}
        />
      )}
    </>
  );
}
