import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { createResetLinkAction, inviteAction, removeUserAction } from "@/app/(dashboard)/settings/actions";
import { DeleteDialog } from "@/components/data/delete-dialog";
import { FormDialog } from "@/components/data/form-dialog";
import { fieldError } from "@/components/data/problem-error";
import { useAction } from "@/components/data/use-action";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { SecretDialog } from "@/components/ui/secret-dialog";
import type { UserView } from "@/lib/accounts/users";

interface DialogProps {
  /** Whether the service e-mails links too. */
  mails: boolean;
  onClose: () => void;
}

function LinkDialog({
  purpose,
  url,
  mails,
  onClose,
}: DialogProps & { purpose: "invite" | "reset"; url: string }): ReactNode {
  const t = useTranslations("settings.accounts");
  return (
    <SecretDialog
      title={t(`${purpose}.link`)}
      description={`${t(mails ? "mailed" : "passOn")} ${t(`${purpose}.lifetime`)}`}
      label={t("link")}
      value={url}
      onDone={onClose}
    />
  );
}

export function InviteDialog(props: DialogProps): ReactNode {
  const t = useTranslations("settings.accounts");
  const auth = useTranslations("auth");
  const invite = useAction(inviteAction);
  if (invite.data?.invitation_url) return <LinkDialog {...props} purpose="invite" url={invite.data.invitation_url} />;
  return (
    <FormDialog
      title={t("inviteAdmin")}
      description={t("inviteHint")}
      submitLabel={t("invite.create")}
      action={invite}
      fields={["email", "name"]}
      onSubmit={(values) => invite.mutate(values)}
      onClose={props.onClose}
    >
      <Field label={auth("email")} error={fieldError(invite.error, "email")}>
        <Input name="email" type="email" autoComplete="off" required data-autofocus />
      </Field>
      <Field label={auth("name")} optional error={fieldError(invite.error, "name")}>
        <Input name="name" autoComplete="off" />
      </Field>
    </FormDialog>
  );
}

export function NewLinkDialog({ user, ...props }: DialogProps & { user: UserView }): ReactNode {
  const t = useTranslations("settings.accounts");
  const create = useAction(createResetLinkAction);
  const purpose = user.has_password ? "reset" : "invite";
  if (create.data) return <LinkDialog {...props} purpose={purpose} url={create.data.url} />;
  return (
    <FormDialog
      title={t(`${purpose}.link`)}
      submitLabel={t(`${purpose}.create`)}
      action={create}
      onSubmit={() => create.mutate(user.id)}
      onClose={props.onClose}
    >
      <p className="wrap-anywhere">{t("linkWarning", { email: user.email ?? "" })}</p>
    </FormDialog>
  );
}

export function RemoveAccountDialog({ user, onClose }: { user: UserView; onClose: () => void }): ReactNode {
  const t = useTranslations("settings.accounts");
  const remove = useAction(removeUserAction, onClose);
  return (
    <DeleteDialog
      title={t("removeTitle", { email: user.email ?? "" })}
      description={t("removeWarning")}
      submitLabel={t("removeAccount")}
      action={remove}
      onSubmit={() => remove.mutate(user.id)}
      onClose={onClose}
    />
  );
}
