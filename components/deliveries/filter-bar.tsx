import { ListFilter, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { fieldError } from "@/components/data/problem-error";
import { useAll } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import type { GroupView } from "@/lib/accounts/groups";
import { DELIVERY_TYPES } from "@/lib/protocol/events";
import type { FilterName, Filters, SetFilters } from "./use-filters";

const TYPING_MS = 400;
const STATUSES = ["failed", "pending", "held", "succeeded", "cancelled"] as const;
const FOLDED: FilterName[] = ["type", "group_id", "user_id", "event_id", "since", "until"];

type Option = [value: string, label: string];

interface TypedProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  value: string;
  onChange: (value: string) => void;
}

/** Reports its text when the typing pauses. */
function TypedInput({ value, onChange, ...props }: TypedProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  const report = useEffectEvent((typed: string) => {
    onChange(typed);
    setDraft(undefined);
  });
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => report(draft), TYPING_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  return (
    <Input {...props} autoComplete="off" value={draft ?? value} onChange={(event) => setDraft(event.target.value)} />
  );
}

/** A time as a `datetime-local` input spells it, in the viewer's zone. */
function toLocalInput(time = ""): string {
  const date = new Date(time.replace(/ (?=\d\d:?\d\d$)/, "+"));
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

interface FilterBarProps {
  filters: Filters;
  onChange: SetFilters;
  endpointNames: Map<string, string>;
  error: Error | null;
}

export function FilterBar({ filters, onChange, endpointNames, error }: FilterBarProps): ReactNode {
  const t = useTranslations("deliveries.filters");
  const all = useTranslations();
  const groups = useAll<GroupView>("/groups").data ?? [];
  const foldedCount = FOLDED.filter((name) => filters[name]).length;
  const [isUnfolded, setUnfolded] = useState(false);
  // Only the browser knows the viewer's zone, so the times are not drawn on the server.
  useEffect(() => setUnfolded((was) => was || foldedCount > 0), [foldedCount]);

  const set = (name: FilterName) => (value: string) => onChange({ [name]: value || null });

  function field(name: FilterName, control: ReactNode, className?: string): ReactNode {
    return (
      <Field label={t(name)} hideLabel={!FOLDED.includes(name)} error={fieldError(error, name)} className={className}>
        {control}
      </Field>
    );
  }

  function choice(name: "status" | "endpoint_id" | "type" | "group_id", options: Option[]): ReactNode {
    const value = filters[name] ?? "";
    // A value from the address must show, or a filter would apply unseen.
    const unlisted: Option[] = value && !options.some(([known]) => known === value) ? [[value, value]] : [];
    return field(
      name,
      <Select value={value} onChange={(event) => set(name)(event.target.value)}>
        <option value="">{t(`any.${name}`)}</option>
        {[...unlisted, ...options].map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </Select>,
    );
  }

  function moment(name: "since" | "until"): ReactNode {
    const change = (local: string): void => set(name)(local && new Date(local).toISOString());
    return field(
      name,
      <TypedInput type="datetime-local" max="9999-12-31T00:00" value={toLocalInput(filters[name])} onChange={change} />,
    );
  }

  return (
    <search className="mb-4 space-y-3">
      <div className="grid grid-cols-2 items-start gap-2 lg:grid-cols-[minmax(0,1fr)_9.5rem_11rem_auto]">
        {field(
          "q",
          <TypedInput
            type="search"
            maxLength={200}
            placeholder={t("searchHint")}
            value={filters.q ?? ""}
            onChange={set("q")}
          />,
          "max-lg:col-span-2",
        )}
        {choice(
          "status",
          STATUSES.map((status) => [status, all(`endpoints.statuses.${status}`)]),
        )}
        {choice("endpoint_id", [...endpointNames])}
        <div className="flex gap-2 max-lg:col-span-2">
          <Button aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
            <ListFilter aria-hidden />
            {t("more", { count: foldedCount })}
          </Button>
          {Object.keys(filters).length > 0 && (
            <Button variant="ghost" onClick={() => onChange(null)}>
              <X aria-hidden />
              {t("clear")}
            </Button>
          )}
        </div>
      </div>
      {isUnfolded && (
        <div className="grid gap-3 rounded-xl border bg-surface p-4 sm:grid-cols-2 lg:grid-cols-3">
          {choice(
            "type",
            DELIVERY_TYPES.map((type) => [type, all(`eventTypes.${type}.name`)]),
          )}
          {choice(
            "group_id",
            groups
              .map(({ id, title }): Option => [String(id), title ?? String(id)])
              .sort((a, b) => a[1].localeCompare(b[1])),
          )}
          {field("user_id", <TypedInput inputMode="numeric" value={filters.user_id ?? ""} onChange={set("user_id")} />)}
          {moment("since")}
          {moment("until")}
          {field(
            "event_id",
            <TypedInput placeholder="evt_…" value={filters.event_id ?? ""} onChange={set("event_id")} />,
          )}
        </div>
      )}
    </search>
  );
}
