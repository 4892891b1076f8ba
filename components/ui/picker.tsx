"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { Checkbox } from "./choice";
import { Field } from "./field";
import { Input } from "./input";

const MOST_SHOWN = 50;

export interface PickerItem<Value> {
  value: Value;
  label: string;
  hint?: string;
}

interface PickerProps<Value> {
  searchLabel: string;
  items: PickerItem<Value>[];
  chosen: Value[];
  onChange: (chosen: Value[]) => void;
}

function fold(words: string): string {
  return words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Chooses any number from a list of thousands. Only the first matches are drawn. */
export function Picker<Value extends string | number>({
  searchLabel,
  items,
  chosen,
  onChange,
}: PickerProps<Value>): ReactNode {
  const t = useTranslations("common.picker");
  const [search, setSearch] = useState("");
  const isChosen = new Set(chosen);
  // Chosen ones come first, but only as of the last search, so that a row never moves from under a click.
  const [onTop, setOnTop] = useState(isChosen);
  const words = fold(search).split(/\s+/);
  const matches = items
    .filter(({ label, hint = "" }) => words.every((word) => fold(`${label} ${hint}`).includes(word)))
    .sort((first, second) => Number(onTop.has(second.value)) - Number(onTop.has(first.value)));

  return (
    <div className="space-y-2">
      <Field label={searchLabel} hideLabel>
        <Input
          type="search"
          placeholder={searchLabel}
          value={search}
          onChange={(event) => {
            setSearch(event.target.value);
            setOnTop(isChosen);
          }}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </Field>
      <div className="relative max-h-64 divide-y overflow-y-auto rounded-lg border">
        {matches.slice(0, MOST_SHOWN).map(({ value, label, hint }) => (
          <Checkbox
            key={value}
            label={label}
            hint={hint}
            className="px-3 py-2 hover:bg-sunken"
            checked={isChosen.has(value)}
            onChange={() => onChange(isChosen.has(value) ? chosen.filter((one) => one !== value) : [...chosen, value])}
          />
        ))}
        {matches.length === 0 && <p className="px-3 py-6 text-center text-muted">{t("noMatch")}</p>}
        {matches.length > MOST_SHOWN && (
          <p className="px-3 py-2 text-muted">{t("more", { count: matches.length - MOST_SHOWN })}</p>
        )}
      </div>
      <div className="flex flex-wrap items-center gap-x-1">
        <p role="status" className="mr-auto text-muted">
          {t("chosen", { count: chosen.length, total: items.length })}
        </p>
        <Button
          size="sm"
          variant="ghost"
          onClick={() => onChange([...new Set([...chosen, ...matches.map(({ value }) => value)])])}
        >
          {t("chooseMatches", { count: matches.length })}
        </Button>
        <Button size="sm" variant="ghost" onClick={() => onChange([])}>
          {t("clear")}
        </Button>
      </div>
    </div>
  );
}
