import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { fieldError } from "@/components/data/problem-error";
import { useRead } from "@/components/data/use-read";
import { GroupPicker } from "@/components/groups/group-picker";
import { Alert } from "@/components/ui/alert";
import { Card } from "@/components/ui/card";
import { Radio } from "@/components/ui/choice";
import { Fieldset } from "@/components/ui/field";
import type { GroupView } from "@/lib/accounts/groups";
import type { Page } from "@/lib/platform/paging";
import type { SectionProps } from "./draft";

export function GroupsSection({ draft, change, error }: SectionProps): ReactNode {
  const t = useTranslations("endpoints.form");
  const hasNoGroup = useRead<Page<GroupView>>("/groups", { limit: 1 }).data?.data.length === 0;
  const refusal = fieldError(error, "group_ids");
  return (
    <Card title={t("groups")}>
      <Fieldset label={t("groupsLabel")} error={refusal && draft.groupIds.length === 0 ? t("noGroupChosen") : refusal}>
        <div className="grid gap-2.5 sm:grid-cols-2">
          {(["allGroups", "someGroups"] as const).map((scope) => (
            <Radio
              key={scope}
              boxed
              name="scope"
              label={t(`${scope}.name`)}
              hint={t(`${scope}.hint`)}
              checked={draft.allGroups === (scope === "allGroups")}
              onChange={() => change({ allGroups: scope === "allGroups" })}
            />
          ))}
        </div>
        {!draft.allGroups && <GroupPicker chosen={draft.groupIds} onChange={(groupIds) => change({ groupIds })} />}
        {hasNoGroup && (
          <Alert>
            {t.rich("noGroups", {
              link: (words) => (
                <Link href="/groups" className="link">
                  {words}
                </Link>
              ),
            })}
          </Alert>
        )}
      </Fieldset>
    </Card>
  );
}
