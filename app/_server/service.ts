import { connection } from "next/server";
import type { Service } from "@/lib/platform/service";
import { sharedService } from "@/lib/platform/shared-service";
import { openForNext } from "./open";

export async function getService(): Promise<Service> {
  // A build has no database, so nothing that uses one may be rendered ahead of time.
  await connection();
  return sharedService(openForNext);
}
