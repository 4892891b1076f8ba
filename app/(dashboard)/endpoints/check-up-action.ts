"use server";

import { type ActionResult, asCaller } from "@/app/_server/action";
import { type CheckUpReport, runCheckUp } from "@/lib/delivery/check-up";

export async function checkUpAction(id: string): Promise<ActionResult<CheckUpReport>> {
  return asCaller((service, caller) => runCheckUp(service, caller, id));
}
