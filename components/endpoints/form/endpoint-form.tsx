"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { RaidsSection } from "@/components/chat/raids-section";
import { Form } from "@/components/data/form";
import { Button } from "@/components/ui/button";
import { useNow } from "@/components/ui/use-now";
import type { EndpointView } from "@/lib/endpoints/view";
import { type EndpointKind, KINDS } from "../kinds";
import { DestinationSection } from "./destination-section";
import { type Draft, draftOf, repeatsName, type SectionProps } from "./draft";
import { EventsSection } from "./events-section";
import { GroupsSection } from "./groups-section";
import { RequestSection } from "./request-section";

const FIELDS = [
  "url",
  "description",
  "events",
  "group_ids",
  "headers",
  "rate_limit",
  "chat_id",
  "raid_threshold",
  "raid_window_seconds",
];

interface EndpointFormProps {
  kind: EndpointKind;
  saved?: EndpointView;
  error: Error | null;
  pending: boolean;
  onSubmit: (draft: Draft) => void;
}

export function EndpointForm({ kind, saved, error, pending, onSubmit }: EndpointFormProps): ReactNode {
  const t = useTranslations("endpoints.form");
  const [draft, setDraft] = useState(() => draftOf(kind, saved));
  const hydrated = useNow() !== null;
  const section: SectionProps = { draft, saved, error, change: (fields) => setDraft((old) => ({ ...old, ...fields })) };
  const { hasUrl, signed } = KINDS[draft.kind];
  const hasRepeat = hasUrl && signed && draft.headers.some((row) => repeatsName(draft.headers, row));
  const submit = (
    <Button
      type="submit"
      variant="primary"
      disabled={!hydrated}
      pending={pending}
      disabledReason={hasRepeat ? t("headers.repeated") : undefined}
    >
      {t(saved ? "save" : "create")}
    </Button>
  );
  return (
    <Form error={error} fields={FIELDS} footer={submit} onSubmit={() => onSubmit(draft)}>
      <DestinationSection {...section} />
      {!signed && <RaidsSection {...section} />}
      <EventsSection {...section} />
      <GroupsSection {...section} />
      {signed && <RequestSection {...section} />}
    </Form>
  );
}
