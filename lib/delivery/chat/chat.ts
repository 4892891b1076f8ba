import { localeOf } from "@/lib/accounts/locale";
import { hashToken } from "@/lib/accounts/tokens";
import { openCredentials } from "@/lib/endpoints/credentials";
import type { ChatKind } from "@/lib/endpoints/kinds";
import type { Queryable } from "@/lib/platform/database";
import type { Endpoint, User } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";
import { spendAllowance } from "@/lib/platform/throttle";
import type { Writer } from "./compose";
import type { ChatAddress, Destination } from "./destination";
import { DESTINATIONS } from "./destinations";

/** A chat endpoint as it is at the moment of a turn, decrypted. */
export interface Chat {
  destination: Destination;
  address: ChatAddress;
  shownUrl: string | null;
  writer: Omit<Writer, "db">;
}

export function openChat({ vault, settings }: Service, endpoint: Endpoint, owner: User | null): Chat {
  const { id, ownerId, chatId, chatChosenBy } = endpoint;
  return {
    destination: DESTINATIONS[endpoint.kind as ChatKind],
    address: { id, ownerId, chatId, chatChosenBy, url: openCredentials(vault, endpoint).url ?? "" },
    shownUrl: endpoint.url,
    writer: { endpoint, publicUrl: settings.publicUrl, locale: localeOf(owner) },
  };
}

/** Several endpoints may post to one chat. Takes its next slot and gives 0, or gives the milliseconds until there is one. */
export async function waitForRoom(tx: Queryable, { address, destination }: Chat): Promise<number> {
  const key = `chat ${hashToken(address.url || String(address.chatId))}`;
  // A little under the gap, so that an endpoint which has waited for its own gate isn't held again by rounding.
  const own = { key, uses: 1, windowSeconds: (destination.gapMs - 100) / 1000 };
  const seconds =
    (await spendAllowance(tx, own)) ?? (destination.allowance && (await spendAllowance(tx, destination.allowance)));
  return (seconds ?? 0) * 1000;
}
