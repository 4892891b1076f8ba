import { z } from "zod";
import { type Caller, requireOperator } from "@/lib/accounts/access";
import { queryOne, sql } from "@/lib/platform/database";
import type { Service } from "@/lib/platform/service";
import { checkHealth } from "./health";

export const systemView = z.object({
  version: z.string(),
  public_url: z.string(),
  database: z.object({ kind: z.enum(["embedded", "server"]), writable: z.boolean(), version: z.string() }),
  scheduler: z.object({ engine: z.enum(["timer", "inngest"]), reachable: z.boolean() }),
  mail: z.boolean().describe("Whether SMTP is set up."),
  telegram: z.boolean().describe("Whether a bot is set up."),
});
export type SystemView = z.infer<typeof systemView>;

export async function describeSystem(service: Service, caller: Caller): Promise<SystemView> {
  requireOperator(caller);
  const { settings, db } = service;
  const { version, database, scheduler } = await checkHealth(service);
  const postgres = await queryOne<{ version: string }>(
    db,
    sql`SELECT split_part(current_setting('server_version'), ' ', 1) AS version`,
  );
  return {
    version,
    public_url: settings.publicUrl,
    database: { ...database, ...postgres },
    scheduler,
    mail: Boolean(settings.mail),
    telegram: Boolean(settings.telegram),
  };
}
