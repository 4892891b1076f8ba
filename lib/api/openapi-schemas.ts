// Where Zod's literal translation to JSON Schema would mislead a reader or a client generator.
import { z } from "zod";
import type { ZodOpenApiOverride } from "zod-openapi";

export const tidySchema: ZodOpenApiOverride = ({ jsonSchema: schema, zodSchema }) => {
  if (schema.type === "integer") {
    // Generators take an integer to have 32 bits unless told, and Telegram's ids have up to 52.
    schema.format = "int64";
    if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
    if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  }
  // Unsaid, it means the same, but generators then drop the fields that pass through.
  if (schema.type === "object") schema.additionalProperties ??= true;
  if (JSON.stringify(schema.propertyNames) === '{"type":"string"}') delete schema.propertyNames;
  // Zod leaves out the default of a field that accepts several spellings.
  if (zodSchema instanceof z.ZodDefault) schema.default ??= zodSchema.def.defaultValue;
};

/** A filter that is also used in bodies may be null there. A query string has no null. */
export function withoutNull(query: z.ZodObject): z.ZodObject {
  const fields = Object.entries<z.ZodType>(query.shape).map(([name, field]) => {
    const inner = field instanceof z.ZodOptional && field.unwrap();
    if (!(inner instanceof z.ZodNullable)) return [name, field];
    return [name, z.optional(inner.unwrap()).meta(field.meta() ?? {})];
  });
  return z.object(Object.fromEntries(fields));
}
