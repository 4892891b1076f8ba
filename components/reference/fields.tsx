import { useTranslations } from "next-intl";
import { Children, type ReactNode } from "react";
import { alternatives, type FieldRow, referenceName, type Schema } from "./document";

/** English text from the document, in which backticks mark code. */
export function Prose({ text }: { text: string }): ReactNode {
  const parts = text.split("`").map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={part} className="text-code text-ink">
        {part}
      </code>
    ),
  );
  return <span lang="en">{parts}</span>;
}

function typeParts(schema: Schema): ReactNode[] {
  const name = referenceName(schema);
  if (name) {
    return [
      <a key={name} href={`#object-${name}`} className="link">
        {name}
      </a>,
    ];
  }
  if ("const" in schema) return [JSON.stringify(schema.const)];
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value));
  if (schema.items)
    return [
      <span key="list">
        array&lt;
        <TypeName schema={schema.items} />
        &gt;
      </span>,
    ];
  return [schema.type ?? "any"].flat().map((type) => (schema.format === "date-time" ? schema.format : type));
}

export function TypeName({ schema }: { schema: Schema }): ReactNode {
  const options = alternatives(schema).flatMap(typeParts);
  return (
    <code className="text-xs text-muted">{Children.map(options, (option, index) => [index > 0 && " | ", option])}</code>
  );
}

export function Fields({ rows, markRequired }: { rows: FieldRow[]; markRequired?: boolean }): ReactNode {
  const t = useTranslations("receivers.reference");
  if (rows.length === 0) return null;
  return (
    <dl className="divide-y rounded-lg border wrap-anywhere">
      {rows.map(({ path, schema, required, description }) => (
        <div key={path} className="grid gap-x-4 px-3 py-2 md:grid-cols-[16rem_minmax(0,1fr)]">
          <dt>
            <code className="text-code font-medium">{path}</code>{" "}
            {markRequired && required && (
              <span className="text-xs whitespace-nowrap text-warning">{t("required")}</span>
            )}
          </dt>
          <dd className="text-code text-muted">
            <TypeName schema={schema} />
            {"default" in schema && ` · ${t("default", { value: JSON.stringify(schema.default) })}`}
            {description && (
              <p>
                <Prose text={description} />
              </p>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
