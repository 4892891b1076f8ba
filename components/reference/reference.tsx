import { Download } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ComponentProps, ReactNode } from "react";
import { buttonStyles } from "@/components/ui/button-styles";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { PageHeader } from "@/components/ui/page-header";
import { type ApiDocument, fieldRows, parameterRows } from "./document";
import { Body, Entry, OperationEntry } from "./entries";
import { Fields, Prose } from "./fields";

function Section({ id, ...card }: { id: string } & ComponentProps<typeof Card>): ReactNode {
  return (
    <div id={id} className="scroll-mt-16">
      <Card flush {...card} />
    </div>
  );
}

function Webhooks({ api }: { api: ApiDocument }): ReactNode {
  const t = useTranslations("receivers.reference");
  const webhooks = Object.entries(api.webhooks);
  const headers = webhooks.slice(0, 1).flatMap(([, { post }]) => parameterRows(post));
  return (
    <Section id="webhooks" title={t("webhooks")} description={t("webhooksDescription")}>
      <Entry id="webhook-headers" name={t("headers")}>
        <Fields rows={headers} />
      </Entry>
      {webhooks.map(([type, { post }]) => (
        <Entry key={type} id={post.operationId} name={type} summary={post.summary}>
          <Body title={t("body")} content={post.requestBody?.content} api={api} markRequired />
        </Entry>
      ))}
    </Section>
  );
}

export function Reference({ api }: { api: ApiDocument }): ReactNode {
  const t = useTranslations("receivers.reference");
  const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
  );
  const tags = [...new Set(operations.flatMap(({ operation }) => operation.tags ?? []))];
  const contents = [...tags.map((tag) => [tag, tag]), ["webhooks", t("webhooks")], ["objects", t("objects")]];
  return (
    <>
      <PageHeader
        title={t("title")}
        description={t("description")}
        actions={
          <a href="/api/v1/openapi.json" download className={buttonStyles({})}>
            <Download aria-hidden />
            {t("download")}
          </a>
        }
      />
      <div className="space-y-6">
        <nav aria-label={t("contents")} className="flex flex-wrap gap-2">
          {contents.map(([id, name]) => (
            <a key={id} href={`#${id}`} className={buttonStyles({ size: "sm" })}>
              {name}
            </a>
          ))}
        </nav>
        <Card title={t("calling")}>
          <p className="mb-4 max-w-3xl text-muted">
            <Prose text={api.info.description} />
          </p>
          <CodeBlock
            wrap
            label={t("firstCall")}
            code={`curl -H "Authorization: Bearer $TELM_API_KEY" ${api.servers[0].url}/groups`}
          />
        </Card>
        {tags.map((tag) => (
          <Section key={tag} id={tag} title={<span lang="en">{tag}</span>}>
            {operations
              .filter(({ operation }) => operation.tags?.includes(tag))
              .map((entry) => (
                <OperationEntry key={entry.operation.operationId} {...entry} api={api} />
              ))}
          </Section>
        ))}
        <Webhooks api={api} />
        <Section id="objects" title={t("objects")}>
          {Object.entries(api.components.schemas)
            .sort(([a], [b]) => a.localeCompare(b))
            .map(([name, schema]) => (
              <Entry key={name} id={`object-${name}`} name={name} summary={schema.description}>
                <Fields rows={fieldRows(schema)} markRequired />
              </Entry>
            ))}
        </Section>
      </div>
    </>
  );
}
