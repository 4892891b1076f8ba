import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useAll } from "@/components/data/use-read";
import { Picker } from "@/components/ui/picker";
import { QueryView } from "@/components/ui/query-view";
import type { GroupView } from "@/lib/accounts/groups";

interface GroupPickerProps {
  chosen: number[];
  onChange: (chosen: number[]) => void;
}

export function GroupPicker({ chosen, onChange }: GroupPickerProps): ReactNode {
  const t = useTranslations("groups");
  const query = useAll<GroupView>("/groups");
  return (
    <QueryView query={query}>
      {(groups) => {
        const titles = new Map(groups.map(({ id, title }) => [id, title ?? t("untitled")]));
        // A scope may name a group that its owner has lost.
        for (const id of chosen) if (!titles.has(id)) titles.set(id, t("lost"));
        const items = [...titles].map(([value, label]) => ({ value, label, hint: String(value) }));
        items.sort((first, second) => first.label.localeCompare(second.label));
        return <Picker searchLabel={t("search")} items={items} chosen={chosen} onChange={onChange} />;
      }}
    </QueryView>
  );
}
