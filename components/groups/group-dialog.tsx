import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { createGroupAction, renameGroupAction } from "@/app/(dashboard)/groups/actions";
import { FormDialog } from "@/components/data/form-dialog";
import { fieldError } from "@/components/data/problem-error";
import { useAction } from "@/components/data/use-action";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { toast } from "@/components/ui/toast-store";
import type { GroupView } from "@/lib/accounts/groups";

/** Renames the group, or creates one if none is given. */
export function GroupDialog({ group, onClose }: { group?: GroupView; onClose: () => void }): ReactNode {
  const t = useTranslations("groups");
  const save = useAction(
    (values: object) => (group ? renameGroupAction({ ...values, id: group.id }) : createGroupAction(values)),
    ({ title }) => {
      onClose();
      toast.success(t("saved", { name: title ?? "" }));
    },
  );
  return (
    <FormDialog
      title={t(group ? "rename" : "new")}
      submitLabel={t(group ? "rename" : "create")}
      action={save}
      fields={["title", "id"]}
      onSubmit={(values) => save.mutate(values)}
      onClose={onClose}
    >
      <Field label={t("name")} error={fieldError(save.error, "title")}>
        <Input name="title" autoComplete="off" required data-autofocus defaultValue={group?.title ?? ""} />
      </Field>
      {!group && (
        <Field label={t("chatId")} hint={t("chatIdHint")} error={fieldError(save.error, "id")}>
          <Input name="id" autoComplete="off" required placeholder="-1001234567890" />
        </Field>
      )}
    </FormDialog>
  );
}
