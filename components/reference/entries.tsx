import { ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import type { Tone } from "@/components/ui/tone";
import {
  type ApiDocument,
  alternatives,
  type Content,
  fieldRows,
  type Operation,
  parameterRows,
  referenceName,
  type Schema,
} from "./document";
import { Fields, Prose, TypeName } from "./fields";

const METHOD_TONES: Record<string, Tone> = { get: "info", post: "success", delete: "danger" };

interface EntryProps {
  id: string;
  method?: string;
  name: string;
  summary?: string;
  children: ReactNode;
}

/** The id is inside, because a browser opens the `details` around a link's target. */
export function Entry({ id, method, name, summary, children }: EntryProps): ReactNode {
  return (
    <details className="group not-last:border-b">
      <summary className="flex cursor-pointer list-none gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-sunken sm:px-5">
        {method && (
          <Badge tone={METHOD_TONES[method] ?? "warning"} className="w-16 shrink-0 justify-center self-start uppercase">
            {method}
          </Badge>
        )}
        <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3 wrap-anywhere">
          <code className="text-code font-medium">{name}</code>
          {summary && (
            <span className="text-code text-muted">
              <Prose text={summary} />
            </span>
          )}
        </span>
        <ChevronRight aria-hidden className="mt-0.5 size-4 shrink-0 text-muted group-open:rotate-90" />
      </summary>
      <div id={id} className="scroll-mt-32 space-y-4 px-4 pt-2 pb-5 sm:px-5">
        {children}
      </div>
    </details>
  );
}

function Part({ title, schema, children }: { title: string; schema?: Schema; children?: ReactNode }): ReactNode {
  return (
    <div className="space-y-1.5">
      <div className="flex flex-wrap items-baseline gap-x-2">
        <h3 className="text-code font-semibold">{title}</h3>
        {schema && <TypeName schema={schema} />}
      </div>
      {children}
    </div>
  );
}

interface BodyProps {
  title: string;
  content?: Content;
  api: ApiDocument;
  markRequired?: boolean;
}

export function Body({ title, content = {}, api, markRequired }: BodyProps): ReactNode {
  const t = useTranslations("receivers.reference");
  const { schema, example } = content["application/json"] ?? {};
  if (!schema) return <Part title={[title, ...Object.keys(content)].join(" · ")} />;
  const [first = schema] = alternatives(schema);
  const shown = api.components.schemas[referenceName(first) ?? ""] ?? first;
  return (
    <Part title={title} schema={schema}>
      <Fields rows={fieldRows(shown)} markRequired={markRequired} />
      {example !== undefined && <CodeBlock json label={t("example")} code={JSON.stringify(example, null, 2)} />}
    </Part>
  );
}

interface OperationProps {
  method: string;
  path: string;
  operation: Operation;
  api: ApiDocument;
}

export function OperationEntry({ method, path, operation, api }: OperationProps): ReactNode {
  const t = useTranslations("receivers.reference");
  const { operationId, summary, requestBody, responses } = operation;
  const parameters = parameterRows(operation);
  const { default: refusal, ...replies } = responses;
  return (
    <Entry id={operationId} method={method} name={path} summary={summary}>
      {parameters.length > 0 && (
        <Part title={t("parameters")}>
          <Fields rows={parameters} markRequired />
        </Part>
      )}
      {requestBody && <Body title={t("body")} content={requestBody.content} api={api} markRequired />}
      {Object.entries(replies).map(([status, { content }]) => (
        <Body key={status} title={t("reply", { status })} content={content} api={api} />
      ))}
      <Part title={t("errors")} schema={refusal?.content?.["application/problem+json"]?.schema} />
    </Entry>
  );
}
