"use client";

import { type KeyboardEvent, type ReactNode, useId, useState } from "react";

interface TabsProps<Value extends string> {
  label: string;
  tabs: readonly { value: Value; label: ReactNode; content: ReactNode }[];
  /** Give this and `onChange` to keep the selection elsewhere, such as in the URL. */
  value?: Value;
  onChange?: (value: Value) => void;
}

export function Tabs<Value extends string>({ label, tabs, value, onChange }: TabsProps<Value>): ReactNode {
  const id = useId();
  const [ownValue, setOwnValue] = useState<Value>();
  const selected = Math.max(
    0,
    tabs.findIndex((tab) => tab.value === (value ?? ownValue)),
  );

  function select(index: number): void {
    const tab = tabs[index];
    if (!tab) return;
    setOwnValue(tab.value);
    onChange?.(tab.value);
    document.getElementById(`${id}-${index}`)?.focus();
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const targets: Record<string, number> = { ArrowLeft: selected - 1, ArrowRight: selected + 1, Home: 0, End: -1 };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    select((target + tabs.length) % tabs.length);
  }

  return (
    <div className="min-w-0">
      <div
        role="tablist"
        aria-label={label}
        onKeyDown={handleKeyDown}
        // Wrapped, because tabs scrolled off a phone's edge leave no sign of themselves. There they are pills,
        // since an underline between two rows could belong to either.
        className="flex flex-wrap gap-1.5 sm:gap-x-1 sm:gap-y-0 sm:shadow-[inset_0_-1px_var(--color-line)]"
      >
        {tabs.map((tab, index) => (
          <button
            key={tab.value}
            type="button"
            role="tab"
            id={`${id}-${index}`}
            aria-selected={index === selected}
            aria-controls={`${id}-panel`}
            tabIndex={index === selected ? 0 : -1}
            onClick={() => select(index)}
            className="flex h-9 shrink-0 items-center gap-2 px-2.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink max-sm:rounded-lg max-sm:border max-sm:text-code max-sm:aria-selected:bg-accent-soft sm:h-10 sm:rounded-t-md sm:border-b-2 sm:not-aria-selected:border-transparent"
          >
            {tab.label}
          </button>
        ))}
      </div>
      <div key={selected} role="tabpanel" id={`${id}-panel`} aria-labelledby={`${id}-${selected}`} className="pt-5">
        {tabs[selected]?.content}
      </div>
    </div>
  );
}
