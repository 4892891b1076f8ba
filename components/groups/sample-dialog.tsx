import Link from "next/link";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { publishEventAction, publishVerdictAction } from "@/app/(dashboard)/groups/actions";
import { FormDialog } from "@/components/data/form-dialog";
import { useAction } from "@/components/data/use-action";
import { Alert } from "@/components/ui/alert";
import { CodeBlock } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/select";
import type { GroupView } from "@/lib/accounts/groups";
import { CATALOGUE } from "@/lib/protocol/catalogue";
import { EVENT_TYPES, type EventType } from "@/lib/protocol/events";

type Sample = EventType | "verdict";

function requestBody(sample: Sample, groupId: number): object {
  return sample === "verdict"
    ? { group_id: groupId, ...CATALOGUE["spam.detected"].sample }
    : { type: sample, group_id: groupId, data: { ...CATALOGUE[sample].sample, test: true } };
}

export function SampleDialog({ group, onClose }: { group: GroupView; onClose: () => void }): ReactNode {
  const t = useTranslations("groups.sample");
  const types = useTranslations("eventTypes");
  const [sample, setSample] = useState<Sample>("verdict");
  const body = requestBody(sample, group.id);
  const publish = useAction(sample === "verdict" ? publishVerdictAction : publishEventAction);
  return (
    <FormDialog
      wide
      title={t("title", { name: group.title ?? String(group.id) })}
      description={t("description")}
      submitLabel={t("publish")}
      action={publish}
      isDone={publish.isSuccess}
      onSubmit={() => publish.mutate(body)}
      onClose={onClose}
    >
      {publish.data && (
        <Alert tone="success" title={t("published", { count: publish.data.ids.length })}>
          <Link href={`/deliveries?group_id=${group.id}`} className="link">
            {t("deliveries")}
          </Link>
        </Alert>
      )}
      <Field label={t("what")}>
        <Select data-autofocus value={sample} onChange={(event) => setSample(event.target.value as Sample)}>
          <option value="verdict">{t("verdict")}</option>
          {EVENT_TYPES.map((type) => (
            <option key={type} value={type}>
              {types(`${type}.name`)} ({type})
            </option>
          ))}
        </Select>
      </Field>
      <CodeBlock
        json
        wrap
        label={`POST /api/v1/${sample === "verdict" ? "verdicts" : "events"}`}
        code={JSON.stringify(body, null, 2)}
      />
    </FormDialog>
  );
}
