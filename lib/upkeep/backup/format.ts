// A backup is gzipped lines of JSON: a header, then for each table a heading and its rows, then an ending.
// A row is an array of its values as Postgres prints them, so every type survives and any Postgres version reads it.
import type pg from "pg";
import { z } from "zod";

export const header = z.object({
  format: z.literal("telm-webhooks backup 1"),
  note: z.string(),
  keyFingerprint: z.string(),
  migrations: z.array(z.string()),
});
export type Header = z.infer<typeof header>;

export const heading = z.union([
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ sequences: z.array(z.object({ name: z.string(), value: z.string() })) }),
]);
export type Heading = z.infer<typeof heading>;

export interface Table {
  /** Quoted for SQL, like the columns' names. */
  name: string;
  columns: { name: string; type: string }[];
}

/** Asks the database, so that a new table is covered with no list to keep. */
export async function listTables(client: pg.ClientBase): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT quote_ident(c.relname) AS name,
      json_agg(json_build_object('name', quote_ident(attname), 'type', format_type(atttypid, atttypmod)) ORDER BY attnum) AS columns
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND c.relname <> '_prisma_migrations'
    GROUP BY c.relname ORDER BY c.relname`);
  return rows;
}
