import { constantSql, sql } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";

/**
 * Vacuums and analyses the table that needs it most. The embedded database has no autovacuum, and a server's visits
 * once a minute, by when a busy queue is mostly dead rows.
 */
export async function vacuumBusyTables({ db, settings }: Service): Promise<boolean> {
  const [table] = await db.$queryRaw<{ name: string; bloated: boolean }[]>(sql`
    SELECT name, bloated FROM (
      SELECT s.relid::regclass::text AS name, s.n_dead_tup,
        s.n_dead_tup > 1000 + 0.2 * c.reltuples AS bloated, s.n_mod_since_analyze > 1000 + 0.5 * c.reltuples AS changed
      FROM pg_stat_user_tables s JOIN pg_class c ON c.oid = s.relid
      WHERE s.schemaname = current_schema() AND (${!settings.databaseUrl} OR s.relname = 'waiting_deliveries')
    ) t WHERE bloated OR changed ORDER BY n_dead_tup DESC`);
  if (!table) return false;
  await db.$executeRaw(constantSql(`${table.bloated ? "VACUUM (ANALYZE, SKIP_LOCKED)" : "ANALYZE"} ${table.name}`));
  return false;
}
