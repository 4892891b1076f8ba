"use client";

import { Check, Copy } from "lucide-react";
import { useTranslations } from "next-intl";
import { type MouseEvent, type ReactNode, useEffect, useState } from "react";
import { Button } from "./button";
import type { ButtonLook } from "./button-styles";
import { copyText } from "./copy-text";
import { toast } from "./toast-store";

const CONFIRMATION_MS = 2000;

interface CopyButtonProps extends ButtonLook {
  value: string;
  label?: string;
  onCopied?: () => void;
}

export function CopyButton({
  value,
  label,
  onCopied,
  size = "sm",
  variant = size === "icon" ? "ghost" : "secondary",
  className,
}: CopyButtonProps): ReactNode {
  const t = useTranslations("common");
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(event: MouseEvent<HTMLButtonElement>): Promise<void> {
    const succeeded = await copyText(value, event.currentTarget);
    setCopied(succeeded);
    if (succeeded) onCopied?.();
    else toast.error(t("copyFailed"));
  }

  return (
    <Button size={size} variant={variant} className={className} onClick={copy}>
      {copied ? (
        <Check aria-hidden className={variant === "primary" ? undefined : "text-success"} />
      ) : (
        <Copy aria-hidden />
      )}
      <span aria-live="polite" className={size === "icon" ? "sr-only" : undefined}>
        {copied ? t("copied") : (label ?? t("copy"))}
      </span>
    </Button>
  );
}
