import { Send } from "lucide-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { sendTestAction } from "@/app/(dashboard)/endpoints/actions";
import { Form } from "@/components/data/form";
import { useAction } from "@/components/data/use-action";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/select";
import type { TestResult } from "@/lib/delivery/ping";
import type { EndpointView } from "@/lib/endpoints/view";
import { EVENT_TYPES } from "@/lib/protocol/events";
import { KINDS } from "./kinds";

function Answer({ result }: { result: TestResult }): ReactNode {
  const t = useTranslations("endpoints.test");
  const { ok, status_code: status, duration_ms: ms } = result;
  return (
    <div className="space-y-3">
      <Alert
        tone={ok ? "success" : "danger"}
        title={status === null ? t("unanswered", { ms }) : t(ok ? "delivered" : "refused", { status, ms })}
      >
        {result.error_cause} {result.error_fix}{" "}
        <Link href={`/deliveries/${result.delivery_id}`} prefetch={false} className="link">
          {t("open")}
        </Link>
      </Alert>
      {result.response_body && <CodeBlock wrap label={t("answer")} code={result.response_body} />}
    </div>
  );
}

export function TestCard({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const t = useTranslations("endpoints.test");
  const types = useTranslations("eventTypes");
  const chat = useTranslations("chat");
  const [type, setType] = useState("ping");
  const send = useAction(sendTestAction);
  return (
    <Card title={t("title")} description={KINDS[endpoint.kind].signed ? t("description") : chat("test")}>
      <Form error={send.error} onSubmit={() => send.mutate({ id: endpoint.id, type })}>
        <div className="flex flex-wrap gap-2">
          <Field label={t("what")} hideLabel className="flex-1 basis-48">
            <Select value={type} onChange={(event) => setType(event.target.value)}>
              <option value="ping">{types("ping.name")}</option>
              <optgroup label={t("samples")}>
                {EVENT_TYPES.map((sample) => (
                  <option key={sample} value={sample}>
                    {types(`${sample}.name`)} ({sample})
                  </option>
                ))}
              </optgroup>
            </Select>
          </Field>
          <Button type="submit" pending={send.isPending}>
            <Send aria-hidden />
            {t(type === "ping" ? "sendPing" : "sendSample")}
          </Button>
        </div>
        {send.data && <Answer result={send.data} />}
      </Form>
    </Card>
  );
}
