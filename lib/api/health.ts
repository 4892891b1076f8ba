import { sql } from "@/lib/platform/database";
import { VERSION } from "@/lib/platform/product";
import type { SchedulerState, Service } from "@/lib/platform/service";

export interface Health {
  status: "ok" | "unavailable";
  version: string;
  database: { kind: "embedded" | "server"; writable: boolean };
  scheduler: SchedulerState;
}

/** Healthy means that events can be stored. A scheduler that is down only delays them, so it is reported and no more. */
export async function checkHealth({ db, settings, scheduler }: Service): Promise<Health> {
  const [writable, state] = await Promise.all([
    db.$executeRaw(sql`UPDATE installation SET journal_position = journal_position`).then(
      () => true,
      () => false,
    ),
    scheduler.state(),
  ]);
  return {
    status: writable ? "ok" : "unavailable",
    version: VERSION,
    database: { kind: settings.databaseUrl ? "server" : "embedded", writable },
    scheduler: state,
  };
}
