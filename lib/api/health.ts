import { VERSION } from "@/lib/platform/product";
import type { SchedulerState, Service } from "@/lib/platform/service";
import { isWritable } from "@/lib/platform/writable";

export interface Health {
  status: "ok" | "unavailable";
  version: string;
  database: { kind: "embedded" | "server"; writable: boolean };
  scheduler: SchedulerState;
}

/** Healthy means that events can be stored. A scheduler that is down only delays them, so it is reported and no more. */
export async function checkHealth(service: Service): Promise<Health> {
  const { settings, scheduler } = service;
  const [writable, state] = await Promise.all([isWritable(service), scheduler.state()]);
  return {
    status: writable ? "ok" : "unavailable",
    version: VERSION,
    database: { kind: settings.databaseUrl ? "server" : "embedded", writable },
    scheduler: state,
  };
}
