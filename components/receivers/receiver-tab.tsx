import { BookOpen } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button-link";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Tabs } from "@/components/ui/tabs";
import express from "@/examples/receivers/express.mjs?raw";
import php from "@/examples/receivers/receiver.php?raw";
import python from "@/examples/receivers/receiver.py?raw";
import next from "@/examples/receivers/route.js?raw";
import { CheckUpCard } from "./check-up-card";

const EXAMPLES = [
  { label: "Express", file: "express.mjs", code: express },
  { label: "Next.js", file: "app/webhooks/route.js", code: next },
  { label: "Python", file: "receiver.py", code: python },
  { label: "PHP", file: "receiver.php", code: php },
];

export function ReceiverTab({ endpointId }: { endpointId: string }): ReactNode {
  const t = useTranslations("receivers");
  const tabs = EXAMPLES.map(({ label, file, code }) => ({
    value: label,
    label,
    content: <CodeBlock label={file} code={code} />,
  }));
  return (
    <div className="space-y-6">
      <CheckUpCard endpointId={endpointId} />
      <Card
        title={t("examples.title")}
        description={t("examples.description")}
        actions={
          <ButtonLink href="/reference#webhooks" prefetch={false}>
            <BookOpen aria-hidden />
            {t("reference.title")}
          </ButtonLink>
        }
      >
        <Tabs label={t("examples.title")} tabs={tabs} />
      </Card>
    </div>
  );
}
