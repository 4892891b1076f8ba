"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "./button";
import { Checkbox } from "./choice";
import { Dialog } from "./dialog";
import { SecretReveal } from "./secret-reveal";

interface SecretDialogProps {
  title: string;
  description: ReactNode;
  label: string;
  value: string;
  /** Must forget the value. */
  onDone: () => void;
}

/** Shows something that can't be shown again. It closes only once the viewer has copied it, or says that it is safe. */
export function SecretDialog({ title, description, label, value, onDone }: SecretDialogProps): ReactNode {
  const t = useTranslations("common.secret");
  const [kept, setKept] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    if (!kept) window.addEventListener("beforeunload", (event) => event.preventDefault(), listening);
    // A browser may freeze the page as it is, and show it again on Back.
    window.addEventListener("pagehide", () => flushSync(onDone), listening);
    return () => listening.abort();
  }, [kept, onDone]);

  const footer = (
    <Button variant="primary" disabledReason={kept ? undefined : t("keepFirst")} onClick={onDone}>
      {t("done")}
    </Button>
  );
  return (
    <Dialog open wide dismissible={false} onClose={onDone} title={title} description={description} footer={footer}>
      <div className="space-y-4">
        <SecretReveal label={label} value={value} onCopied={() => setKept(true)} />
        <Checkbox label={t("kept")} hint={t("once")} checked={kept} onChange={() => setKept(!kept)} />
      </div>
    </Dialog>
  );
}
