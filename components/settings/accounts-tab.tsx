"use client";

import { UserPlus, Users } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { PagedView } from "@/components/data/paged-view";
import { usePages } from "@/components/data/use-read";
import { AccountGroupsDialog } from "@/components/groups/access-dialogs";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { SearchBox } from "@/components/ui/search-box";
import { Table, TableActions, TableBody, TableCell, TableColumns, TableRow } from "@/components/ui/table";
import type { UserView } from "@/lib/accounts/users";
import { InviteDialog, NewLinkDialog, RemoveAccountDialog } from "./account-dialogs";

type Task = { kind: "invite" } | { kind: "groups" | "link" | "remove"; user: UserView };

function AccountRow({ user, start }: { user: UserView; start: (task: Task) => void }): ReactNode {
  const t = useTranslations("settings");
  return (
    <TableRow>
      <TableCell className="wrap-anywhere">
        <p className="font-medium">{user.name ?? user.email ?? t("fleet.firstOperator")}</p>
        {user.name && <p className="text-xs text-muted">{user.email}</p>}
      </TableCell>
      <TableCell>
        <span className="flex gap-1.5">
          <Badge tone={user.role === "operator" ? "info" : "neutral"}>{t(`roles.${user.role}`)}</Badge>
          {!user.has_password && <Badge tone="warning">{t("accounts.invited")}</Badge>}
        </span>
      </TableCell>
      <TableActions>
        {user.role === "admin" && (
          <>
            <Button size="sm" onClick={() => start({ kind: "groups", user })}>
              {t("accounts.groups")}
            </Button>
            <Button size="sm" onClick={() => start({ kind: "link", user })}>
              {t(user.has_password ? "accounts.reset.link" : "accounts.invite.link")}
            </Button>
            <Button size="sm" variant="danger-outline" onClick={() => start({ kind: "remove", user })}>
              {t("accounts.remove")}
            </Button>
          </>
        )}
      </TableActions>
    </TableRow>
  );
}

export function AccountsTab({ mails }: { mails: boolean }): ReactNode {
  const t = useTranslations("settings.accounts");
  const [q, setQ] = useState("");
  const query = usePages<UserView>("/users", { q });
  const [task, setTask] = useState<Task>();
  const close = (): void => setTask(undefined);
  const invite = (
    <Button variant="primary" onClick={() => setTask({ kind: "invite" })}>
      <UserPlus aria-hidden />
      {t("inviteAdmin")}
    </Button>
  );
  return (
    <Card flush title={t("title")} description={t("description")} actions={invite}>
      <SearchBox label={t("search")} onSearch={setQ} />
      <PagedView query={query} empty={<EmptyState icon={Users} title={t("noMatch")} />}>
        {(users) => (
          <Table label={t("title")}>
            <TableColumns names={[t("account"), t("role")]} actions />
            <TableBody>
              {users.map((user) => (
                <AccountRow key={user.id} user={user} start={setTask} />
              ))}
            </TableBody>
          </Table>
        )}
      </PagedView>
      {task?.kind === "invite" && <InviteDialog mails={mails} onClose={close} />}
      {task?.kind === "groups" && <AccountGroupsDialog user={task.user} onClose={close} />}
      {task?.kind === "link" && <NewLinkDialog user={task.user} mails={mails} onClose={close} />}
      {task?.kind === "remove" && <RemoveAccountDialog user={task.user} onClose={close} />}
    </Card>
  );
}
