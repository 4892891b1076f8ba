"use client";

import { Plus, UsersRound } from "lucide-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { PagedView } from "@/components/data/paged-view";
import { usePages } from "@/components/data/use-read";
import { BotProblem } from "@/components/telegram/bot-problem";
import { BotStanding } from "@/components/telegram/bot-standing";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { SearchBox } from "@/components/ui/search-box";
import { Table, TableActions, TableBody, TableCell, TableColumns, TableRow } from "@/components/ui/table";
import type { GroupView } from "@/lib/accounts/groups";
import { GroupAdminsDialog } from "./access-dialogs";
import { GroupDialog } from "./group-dialog";
import { SampleDialog } from "./sample-dialog";

const ROW_TASKS = ["publishSample", "admins", "rename"] as const;

type Task = { kind: "create" } | { kind: (typeof ROW_TASKS)[number]; group: GroupView };

/** Only an operator's list names admins, and only an operator can change a group. */
function GroupRow({ group, start }: { group: GroupView; start: (task: Task) => void }): ReactNode {
  const t = useTranslations("groups");
  const { admins } = group;
  return (
    <TableRow>
      <TableCell className="wrap-anywhere">
        <Link
          prefetch={false}
          href={`/events?group_id=${group.id}`}
          title={t("events")}
          className="block w-fit font-medium link"
        >
          {group.title ?? t("untitled")}
        </Link>
        <code className="text-xs text-muted select-all">{group.id}</code>
        <BotStanding groupId={group.id} />
      </TableCell>
      {admins && (
        <TableCell label={t("admins")} className="text-muted wrap-anywhere">
          {t("adminNames", { count: admins.length, first: admins[0]?.email ?? "" })}
        </TableCell>
      )}
      {admins && (
        <TableActions>
          {ROW_TASKS.map((kind) => (
            <Button key={kind} size="sm" onClick={() => start({ kind, group })}>
              {t(kind)}
            </Button>
          ))}
        </TableActions>
      )}
    </TableRow>
  );
}

export function GroupsPage({ isOperator }: { isOperator: boolean }): ReactNode {
  const t = useTranslations("groups");
  const role = isOperator ? "operator" : "admin";
  const [q, setQ] = useState("");
  const query = usePages<GroupView>("/groups", { q, include_admins: isOperator });
  const [task, setTask] = useState<Task>();
  const close = (): void => setTask(undefined);
  const create = isOperator && (
    <Button variant="primary" onClick={() => setTask({ kind: "create" })}>
      <Plus aria-hidden />
      {t("new")}
    </Button>
  );
  const empty = (
    <EmptyState icon={UsersRound} title={t(q ? "noMatch" : "empty")} description={!q && t(`${role}.emptyHint`)} />
  );
  return (
    <>
      <PageHeader title={t("title")} description={t(`${role}.description`)} actions={create} />
      <BotProblem />
      <Card flush>
        <SearchBox label={t("search")} onSearch={setQ} />
        <PagedView query={query} empty={empty}>
          {(groups) => (
            <Table label={t("title")}>
              <TableColumns names={isOperator ? [t("group"), t("admins")] : [t("group")]} actions={isOperator} />
              <TableBody>
                {groups.map((group) => (
                  <GroupRow key={group.id} group={group} start={setTask} />
                ))}
              </TableBody>
            </Table>
          )}
        </PagedView>
      </Card>
      {task?.kind === "create" && <GroupDialog onClose={close} />}
      {task?.kind === "rename" && <GroupDialog group={task.group} onClose={close} />}
      {task?.kind === "admins" && <GroupAdminsDialog group={task.group} onClose={close} />}
      {task?.kind === "publishSample" && <SampleDialog group={task.group} onClose={close} />}
    </>
  );
}
