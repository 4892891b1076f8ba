import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { fieldError } from "@/components/data/problem-error";
import { useAll } from "@/components/data/use-read";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import type { GroupView } from "@/lib/accounts/groups";
import { EVENT_TYPES } from "@/lib/protocol/events";
import { useEventsAddress } from "./address";

interface ChoiceProps {
  name: "type" | "group_id";
  options: [value: string, label: string][];
  error: unknown;
}

function ChoiceFilter({ name, options, error }: ChoiceProps): ReactNode {
  const t = useTranslations("events.filters");
  const [address, setAddress] = useEventsAddress();
  const chosen = address[name] ?? "";
  // An address may name something that the list lacks, and the control must still show what is in force.
  const unlisted: ChoiceProps["options"] =
    chosen && !options.some(([value]) => value === chosen) ? [[chosen, chosen]] : [];
  return (
    <Field hideLabel label={t(`${name}.label`)} error={fieldError(error, name)}>
      <Select value={chosen} onChange={(event) => setAddress({ [name]: event.target.value || null })}>
        <option value="">{t(`${name}.any`)}</option>
        {[...unlisted, ...options].map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function Filters({ error }: { error: unknown }): ReactNode {
  const t = useTranslations("events.filters");
  const types = useTranslations("eventTypes");
  const [{ user_id: member }, setAddress] = useEventsAddress();
  const groups = (useAll<GroupView>("/groups").data ?? [])
    .map(({ id, title }): [string, string] => [String(id), title ?? String(id)])
    .sort(([, first], [, second]) => first.localeCompare(second));

  function follow(typed: string): void {
    if (typed.trim() !== (member ?? "")) void setAddress({ user_id: typed.trim() || null });
  }

  return (
    <search className="mb-4 grid grid-cols-2 items-start gap-2 sm:grid-cols-3">
      <ChoiceFilter name="type" error={error} options={EVENT_TYPES.map((type) => [type, types(`${type}.name`)])} />
      <ChoiceFilter name="group_id" error={error} options={groups} />
      <Field
        hideLabel
        label={t("member.label")}
        error={fieldError(error, "user_id") && t("member.invalid")}
        className="max-sm:col-span-2"
      >
        <Input
          ref={(input) => {
            // Back, or a click on a member, changes the address without any typing.
            if (input && input !== document.activeElement) input.value = member ?? "";
          }}
          type="search"
          inputMode="numeric"
          enterKeyHint="search"
          placeholder={t("member.placeholder")}
          onChange={(event) => event.target.value === "" && follow("")}
          onKeyDown={(event) => event.key === "Enter" && follow(event.currentTarget.value)}
          onBlur={(event) => follow(event.target.value)}
        />
      </Field>
    </search>
  );
}
