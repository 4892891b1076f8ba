// The parts of OpenAPI that our document uses.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

export type Content = Record<string, { schema?: Schema; example?: unknown }>;

export interface Operation {
  operationId: string;
  summary: string;
  tags?: string[];
  parameters?: { name: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

export interface ApiDocument {
  info: { description: string };
  servers: [{ url: string }];
  paths: Record<string, Record<string, Operation>>;
  webhooks: Record<string, { post: Operation }>;
  components: { schemas: Record<string, Schema> };
}

export interface FieldRow {
  /** Nested fields are spelled `a.b` and `a[].b`. */
  path: string;
  schema: Schema;
  required: boolean;
  description?: string;
}

export function alternatives(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(alternatives) ?? [schema];
}

export function referenceName({ $ref }: Schema): string | undefined {
  return $ref?.split("/").at(-1);
}

/** A schema's fields, flattened. A named object within it is left for its own entry. */
export function fieldRows(schema: Schema, prefix = ""): FieldRow[] {
  return alternatives(schema).flatMap(({ items, properties = {}, required = [] }) => {
    if (items) return fieldRows(items, `${prefix}[]`);
    return Object.entries(properties).flatMap(([name, field]) => {
      const path = prefix ? `${prefix}.${name}` : name;
      const description = field.description ?? alternatives(field)[0]?.description;
      return [{ path, schema: field, required: required.includes(name), description }, ...fieldRows(field, path)];
    });
  });
}

export function parameterRows({ parameters = [] }: Operation): FieldRow[] {
  return parameters.map(({ name, schema, required = false, description = schema.description }) => ({
    path: name,
    schema,
    required,
    description,
  }));
}
