"use client";

import { Eye, EyeOff } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { CopyButton } from "./copy-button";

const MASK = "•".repeat(24);

interface SecretRevealProps {
  label: string;
  value: string;
  onCopied?: () => void;
}

export function SecretReveal({ label, value, onCopied }: SecretRevealProps): ReactNode {
  const t = useTranslations("common");
  const [revealed, setRevealed] = useState(false);
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{label}</legend>
      <div className="flex flex-wrap items-center gap-2 rounded-lg border bg-sunken p-2">
        <div className="min-w-0 flex-1 basis-56 px-1.5 py-1 font-mono text-code break-all">
          {revealed ? (
            <code translate="no" className="select-all">
              {value}
            </code>
          ) : (
            <span role="img" aria-label={t("hidden")} className="text-muted select-none">
              {MASK}
            </span>
          )}
        </div>
        <div className="flex gap-2">
          <Button size="sm" onClick={() => setRevealed(!revealed)}>
            {revealed ? <EyeOff aria-hidden /> : <Eye aria-hidden />}
            {t(revealed ? "hide" : "reveal")}
          </Button>
          <CopyButton value={value} onCopied={onCopied} />
        </div>
      </div>
    </fieldset>
  );
}
