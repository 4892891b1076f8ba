import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { type AccessChange, changeAccessAction } from "@/app/(dashboard)/groups/actions";
import { FormDialog } from "@/components/data/form-dialog";
import { useAction } from "@/components/data/use-action";
import { useAll } from "@/components/data/use-read";
import { Alert } from "@/components/ui/alert";
import { EmptyState } from "@/components/ui/empty-state";
import { Picker } from "@/components/ui/picker";
import { QueryView } from "@/components/ui/query-view";
import { toast } from "@/components/ui/toast-store";
import type { GroupView } from "@/lib/accounts/groups";
import type { UserView } from "@/lib/accounts/users";
import { GroupPicker } from "./group-picker";

interface AccessDialogProps<Id> {
  title: string;
  /** Undefined until it is known. */
  current: Id[] | undefined;
  pairOf: (id: Id) => Omit<AccessChange, "granted">;
  onClose: () => void;
  children: (chosen: Id[], choose: (ids: Id[]) => void) => ReactNode;
}

function without<Id>(ids: Id[], others: Id[]): Id[] {
  const excluded = new Set(others);
  return ids.filter((id) => !excluded.has(id));
}

/** Sends only what the viewer changed, so it undoes nothing that happened elsewhere meanwhile. */
function AccessDialog<Id>({ title, current = [], pairOf, onClose, children }: AccessDialogProps<Id>): ReactNode {
  const t = useTranslations("groups.access");
  const [edit, setEdit] = useState<{ before: Id[]; after: Id[] }>();
  const { before, after } = edit ?? { before: current, after: current };
  const [given, taken] = [without(after, before), without(before, after)];
  const save = useAction(changeAccessAction, () => {
    onClose();
    toast.success(t("saved"));
  });
  const changes = (ids: Id[], granted: boolean): AccessChange[] => ids.map((id) => ({ ...pairOf(id), granted }));
  return (
    <FormDialog
      title={title}
      submitLabel={t("save")}
      action={save}
      onSubmit={() => save.mutate([...changes(given, true), ...changes(taken, false)])}
      onClose={onClose}
    >
      {children(after, (ids) => setEdit({ before, after: ids }))}
      {taken.length > 0 && <Alert tone="warning">{t("taking")}</Alert>}
    </FormDialog>
  );
}

export function GroupAdminsDialog({ group, onClose }: { group: GroupView; onClose: () => void }): ReactNode {
  const t = useTranslations("groups.access");
  const query = useAll<UserView>("/users");
  const isAdmin = ({ role }: UserView): boolean => role === "admin";
  return (
    <AccessDialog
      title={t("adminsOf", { name: group.title ?? String(group.id) })}
      current={group.admins?.map(({ id }) => id)}
      pairOf={(userId) => ({ userId, groupId: group.id })}
      onClose={onClose}
    >
      {(chosen, choose) => (
        <QueryView
          query={query}
          isEmpty={(users) => !users.some(isAdmin)}
          empty={<EmptyState title={t("noAdmins")} description={t("noAdminsHint")} />}
        >
          {(users) => (
            <Picker
              searchLabel={t("searchAccounts")}
              items={users
                .filter(isAdmin)
                .map(({ id, email, name }) => ({ value: id, label: email ?? id, hint: name ?? undefined }))}
              chosen={chosen}
              onChange={choose}
            />
          )}
        </QueryView>
      )}
    </AccessDialog>
  );
}

export function AccountGroupsDialog({ user, onClose }: { user: UserView; onClose: () => void }): ReactNode {
  const t = useTranslations("groups.access");
  const query = useAll<GroupView>("/groups", { admin_id: user.id });
  // A list remembered from an earlier opening may be out of date.
  const data = query.isFetchedAfterMount ? query.data : undefined;
  return (
    <AccessDialog
      title={t("groupsOf", { name: user.email ?? "" })}
      current={data?.map(({ id }) => id)}
      pairOf={(groupId) => ({ groupId, userId: user.id })}
      onClose={onClose}
    >
      {(chosen, choose) => (
        <QueryView query={{ ...query, data }}>{() => <GroupPicker chosen={chosen} onChange={choose} />}</QueryView>
      )}
    </AccessDialog>
  );
}
