"use client";

import { type ReactNode, useEffect, useState } from "react";
import { Field } from "./field";
import { Input } from "./input";

const PAUSE_MS = 250;

/** Reports what was typed once the typing pauses. `onSearch` must keep its identity between renders. */
export function SearchBox({ label, onSearch }: { label: string; onSearch: (words: string) => void }): ReactNode {
  const [typed, setTyped] = useState("");

  useEffect(() => {
    const timer = setTimeout(onSearch, PAUSE_MS, typed.trim());
    return () => clearTimeout(timer);
  }, [typed, onSearch]);

  return (
    <div className="border-b px-4 py-3 sm:px-5">
      <Field label={label} hideLabel className="max-w-sm">
        <Input
          type="search"
          maxLength={200}
          placeholder={label}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </div>
  );
}
