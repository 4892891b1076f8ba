"use server";

import { type ActionResult, asCaller } from "@/app/_server/action";
import type { BulkResult } from "@/lib/history/bulk";
import { sendMissed } from "@/lib/history/missed";
import { type Replayed, replayDelivery, replayMatching } from "@/lib/history/replay";

export async function replayDeliveryAction(id: string): Promise<ActionResult<Replayed>> {
  return asCaller((service, caller) => replayDelivery(service, caller, id));
}

export async function replayMatchingAction(input: object): Promise<ActionResult<BulkResult>> {
  return asCaller((service, caller) => replayMatching(service, caller, input));
}

export async function sendMissedAction(id: string, input: object): Promise<ActionResult<BulkResult>> {
  return asCaller((service, caller) => sendMissed(service, caller, id, input));
}
