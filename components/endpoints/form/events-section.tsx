import { Braces } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { fieldError } from "@/components/data/problem-error";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/choice";
import { CodeBlock } from "@/components/ui/code-block";
import { Fieldset } from "@/components/ui/field";
import { CATALOGUE } from "@/lib/protocol/catalogue";
import { EVENT_TYPES, type EventType } from "@/lib/protocol/events";
import type { SectionProps } from "./draft";

function samplePayload(type: EventType): string {
  const envelope = { id: "dlv_…", type, created_at: "2027-01-15T08:00:00.000Z", group_id: -1001234567890 };
  return JSON.stringify({ ...envelope, data: CATALOGUE[type].sample }, null, 2);
}

export function EventsSection({ draft: { events }, change, error }: SectionProps): ReactNode {
  const t = useTranslations("endpoints.form");
  const types = useTranslations("eventTypes");
  const [sampled, setSampled] = useState<EventType>();
  const hasAll = events.length === EVENT_TYPES.length;

  function toggle(toggled: EventType): void {
    change({ events: EVENT_TYPES.filter((type) => events.includes(type) !== (type === toggled)) });
  }

  return (
    <Card
      title={t("events")}
      actions={
        <Button size="sm" variant="ghost" onClick={() => change({ events: hasAll ? [] : [...EVENT_TYPES] })}>
          {t(hasAll ? "chooseNone" : "chooseAll")}
        </Button>
      }
    >
      <Fieldset label={t("eventsLabel")} error={fieldError(error, "events")}>
        {EVENT_TYPES.map((type) => (
          <div key={type} className="space-y-2">
            <div className="flex items-start gap-2">
              <Checkbox
                className="min-w-0 flex-1"
                label={
                  <>
                    {types(`${type}.name`)}{" "}
                    <code className="ml-1 inline-block text-xs font-normal text-muted">{type}</code>
                  </>
                }
                hint={types(`${type}.description`)}
                checked={events.includes(type)}
                onChange={() => toggle(type)}
              />
              <Button
                size="sm"
                variant="ghost"
                aria-label={t("sampleOf", { type })}
                aria-expanded={sampled === type}
                onClick={() => setSampled(sampled === type ? undefined : type)}
              >
                <Braces aria-hidden />
                <span className="max-sm:hidden">{t("sample")}</span>
              </Button>
            </div>
            {sampled === type && <CodeBlock json wrap label={t("sampleOf", { type })} code={samplePayload(type)} />}
          </div>
        ))}
      </Fieldset>
    </Card>
  );
}
