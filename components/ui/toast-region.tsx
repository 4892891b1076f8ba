"use client";

import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useId, useSyncExternalStore } from "react";
import { dismissToast, readToastState, registerToastRegion, subscribeToToasts, type Toast } from "./toast-store";
import { ToneIcon } from "./tone-icon";

const VISIBLE_MS = 6000;

/** Each modal has its own, since the page's is covered and silenced while one is open. */
export function ToastRegion(): ReactNode {
  const id = useId();
  const { toasts, regions } = useSyncExternalStore(subscribeToToasts, readToastState, readToastState);
  useEffect(() => registerToastRegion(id), [id]);
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-4 bottom-20 z-50 flex flex-col gap-2 sm:left-auto sm:w-96 lg:right-6 lg:bottom-6 lg:in-[dialog]:bottom-20"
    >
      {regions.at(-1) === id && toasts.map((shown) => <ToastCard key={shown.id} {...shown} />)}
    </div>
  );
}

function ToastCard({ id, tone, message }: Toast): ReactNode {
  const t = useTranslations("common");

  useEffect(() => {
    // An error stays until it is dismissed: it may be the only sign that something failed.
    if (tone === "danger") return;
    const timer = setTimeout(() => dismissToast(id), VISIBLE_MS);
    return () => clearTimeout(timer);
  }, [id, tone]);

  return (
    <div className="pointer-events-auto flex items-start gap-2.5 rounded-xl border border-line-strong bg-surface p-3.5 shadow-overlay motion-safe:animate-rise">
      <ToneIcon tone={tone} />
      <p className="min-w-0 flex-1 wrap-anywhere">{message}</p>
      <button
        type="button"
        aria-label={t("dismiss")}
        onClick={() => dismissToast(id)}
        className="-m-1 rounded-md p-1.5 text-muted hover:bg-hover"
      >
        <X aria-hidden className="size-4" />
      </button>
    </div>
  );
}
