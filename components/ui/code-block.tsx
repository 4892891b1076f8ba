import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";
import { JsonText } from "./json-text";

interface CodeBlockProps {
  label: string;
  code: string;
  /** What to copy when it differs from what is shown, such as the exact bytes of indented JSON. */
  copyValue?: string;
  json?: boolean;
  wrap?: boolean;
  actions?: ReactNode;
  className?: string;
}

export function CodeBlock({
  label,
  code,
  copyValue = code,
  json,
  wrap,
  actions,
  className,
}: CodeBlockProps): ReactNode {
  const t = useTranslations("common");
  return (
    <figure
      aria-label={label}
      className={clsx("relative min-w-0 overflow-clip rounded-lg border bg-sunken", className)}
    >
      <figcaption className="flex items-center gap-1 border-b py-0.5 pr-1 pl-3.5">
        <span className="min-w-0 flex-1 truncate text-xs font-medium text-muted">{label}</span>
        {actions}
        <CopyButton size="icon" value={copyValue} label={t("copyNamed", { name: label })} />
      </figcaption>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can only scroll what it can focus
        tabIndex={0}
        dir="ltr"
        translate="no"
        className={clsx(
          "max-h-96 overflow-auto rounded-b-lg px-3.5 py-3 text-code -outline-offset-2",
          wrap && "whitespace-pre-wrap wrap-anywhere",
        )}
      >
        <code>{json ? <JsonText json={code} /> : code}</code>
      </pre>
    </figure>
  );
}
