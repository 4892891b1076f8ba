"use server";

import { type ActionResult, asCaller } from "@/app/_server/action";
import { sendTest, type TestResult } from "@/lib/delivery/ping";
import { deleteEndpoint } from "@/lib/endpoints/delete";
import { activateSecret, rotateSecret } from "@/lib/endpoints/rotate";
import { type CreatedEndpoint, createEndpoint, updateEndpoint } from "@/lib/endpoints/save";
import { enableEndpoint, pauseEndpoint } from "@/lib/endpoints/switch";
import type { EndpointView } from "@/lib/endpoints/view";

/** An endpoint's id, beside the operation's own input. */
type Change = { id: string } & Record<string, unknown>;

export async function createEndpointAction(input: unknown): Promise<ActionResult<CreatedEndpoint>> {
  return asCaller((service, caller) => createEndpoint(service, caller, input));
}

export async function updateEndpointAction({ id, ...input }: Change): Promise<ActionResult<EndpointView>> {
  return asCaller((service, caller) => updateEndpoint(service, caller, id, input));
}

export async function deleteEndpointAction(id: string): Promise<ActionResult<void>> {
  return asCaller((service, caller) => deleteEndpoint(service, caller, id));
}

export async function sendTestAction({ id, ...input }: Change): Promise<ActionResult<TestResult>> {
  return asCaller((service, caller) => sendTest(service, caller, id, input));
}

export async function pauseEndpointAction(id: string): Promise<ActionResult<EndpointView>> {
  return asCaller((service, caller) => pauseEndpoint(service, caller, id));
}

export async function enableEndpointAction({ id, ...input }: Change): Promise<ActionResult<EndpointView>> {
  return asCaller((service, caller) => enableEndpoint(service, caller, id, input));
}

export async function rotateSecretAction({ id, ...input }: Change): Promise<ActionResult<{ secret: string }>> {
  return asCaller((service, caller) => rotateSecret(service, caller, id, input));
}

export async function activateSecretAction(id: string): Promise<ActionResult<EndpointView>> {
  return asCaller((service, caller) => activateSecret(service, caller, id));
}
