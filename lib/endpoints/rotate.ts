import { z } from "zod";
import type { Caller } from "@/lib/accounts/access";
import { audit } from "@/lib/accounts/audit";
import { AppError } from "@/lib/platform/errors";
import { numeric, timeText } from "@/lib/platform/fields";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { generateSecret } from "@/lib/protocol/signature";
import { withOwnEndpoint } from "./lock";
import { sealedSecrets } from "./signing-secrets";
import { type EndpointView, getEndpoint } from "./view";

const DAY_SECONDS = 86_400;

export const rotateOptions = z.strictObject({
  activate_in_seconds: numeric(
    z
      .number()
      .int()
      .min(0)
      .max(365 * DAY_SECONDS),
  )
    .nullish()
    .describe("24 hours unless told; 0 is at once."),
});

export const rotatedSecret = z.object({ secret: z.string().describe("Shown only here."), activates_at: timeText });

/** Rotating again before activation replaces the staged secret, and leaves the one in use alone. */
export function rotateSecret(
  service: Service,
  caller: Caller,
  id: string,
  input: unknown,
): Promise<z.infer<typeof rotatedSecret>> {
  return withOwnEndpoint(service, caller, id, async (tx, endpoint) => {
    const seconds = parseInput(rotateOptions, input).activate_in_seconds ?? DAY_SECONDS;
    const secret = generateSecret();
    const sealed = service.vault.seal(secret, endpoint.id);
    const activatesAt = new Date(Date.now() + seconds * 1000);
    await tx.endpoint.update({
      where: { id: endpoint.id },
      data:
        seconds === 0
          ? { secret: sealed, nextSecret: null, nextSecretAt: null }
          : { secret: sealedSecrets(endpoint).current, nextSecret: sealed, nextSecretAt: activatesAt },
    });
    await audit(tx, caller, "endpoint.secret_rotated", endpoint.id, {
      url: endpoint.url,
      activate_in_seconds: seconds,
    });
    return { secret, activates_at: activatesAt.toISOString() };
  });
}

export function activateSecret(service: Service, caller: Caller, id: string): Promise<EndpointView> {
  return withOwnEndpoint(service, caller, id, async (tx, endpoint) => {
    if (!endpoint.nextSecret) {
      throw new AppError(
        "conflict",
        text(
          "No new secret is waiting. Rotate the secret first.",
          "Tiada rahsia baharu yang menunggu. Tukar rahsia dahulu.",
        ),
      );
    }
    await tx.endpoint.update({
      where: { id: endpoint.id },
      data: { secret: endpoint.nextSecret, nextSecret: null, nextSecretAt: null },
    });
    await audit(tx, caller, "endpoint.secret_activated", endpoint.id, { url: endpoint.url });
    return getEndpoint(service, caller, id, tx);
  });
}
