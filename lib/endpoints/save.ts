import { z } from "zod";
import { type Caller, findOwnEndpoint, ownEndpoints, visibleGroups } from "@/lib/accounts/access";
import { audit } from "@/lib/accounts/audit";
import { resolveGroups } from "@/lib/accounts/group-moves";
import { type Queryable, sql } from "@/lib/platform/database";
import { AppError, invalidField } from "@/lib/platform/errors";
import type { Endpoint } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import { parseInput } from "@/lib/platform/input";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import { generateSecret } from "@/lib/protocol/signature";
import { checkChatFields } from "./chat-settings";
import { changeCredentials } from "./credentials";
import { withOwnEndpoint } from "./lock";
import { endpointChange, newEndpoint } from "./schemas";
import { changeChat, chooseChat } from "./telegram-chat";
import { type EndpointView, endpointView, getEndpoint } from "./view";

const MOST_ENDPOINTS = 100;

export const createdEndpoint = endpointView.extend({ secret: z.string().describe("Shown only here.") });
export type CreatedEndpoint = z.infer<typeof createdEndpoint>;

/** A group that the owner has since lost may stay in the scope, so that saving a form never fails over it. */
async function checkScope(
  tx: Queryable,
  caller: Caller,
  ids: number[] | null,
  current: bigint[],
): Promise<Pick<Endpoint, "allGroups" | "groupIds" | "formerGroupIds">> {
  if (ids === null) return { allGroups: true, groupIds: [], formerGroupIds: [] };
  const groups = await tx.group.findMany({
    where: { ...visibleGroups(caller), id: { in: ids } },
    select: { id: true },
  });
  const allowed = new Set([...current, ...groups.map(({ id }) => id)].map(Number));
  const index = ids.findIndex((id) => !allowed.has(id));
  if (index !== -1) {
    throw invalidField(
      `group_ids.${index}`,
      text(`${ids[index]} is not one of your groups.`, `${ids[index]} bukan salah satu kumpulan anda.`),
    );
  }
  const scope = await resolveGroups(tx, ids);
  const formerGroupIds = scope.former.map(BigInt);
  return { allGroups: false, groupIds: [...scope.current.map(BigInt), ...formerGroupIds], formerGroupIds };
}

function checkUrlSuitsKind(kind: Endpoint["kind"], url: string | null): void {
  if (kind === "inbox" && url)
    throw invalidField("url", text("A test inbox has no URL.", "Peti masuk ujian tidak mempunyai URL."));
  if (kind === "telegram" && url)
    throw invalidField(
      "url",
      text("A Telegram endpoint has a chat, not a URL.", "Titik akhir Telegram mempunyai sembang, bukan URL."),
    );
  if (kind !== "inbox" && kind !== "telegram" && !url)
    throw invalidField("url", text("This is required.", "Ini wajib diisi."));
}

export async function createEndpoint(service: Service, caller: Caller, input: unknown): Promise<CreatedEndpoint> {
  const own = ownEndpoints(caller);
  const given = parseInput(newEndpoint, input);
  const [id, kind, secret] = [newId("ep"), given.kind ?? "webhook", generateSecret()];
  const credentials = changeCredentials(service, { id, kind, url: null, credentials: null }, given);
  checkUrlSuitsKind(kind, credentials.url);
  const raids = checkChatFields({ kind, events: given.events, raidsOnly: false }, given);
  const chat = kind === "telegram" && (await chooseChat(service, caller, given.chat_id));
  return service.db.$transaction(async (tx) => {
    // Concurrent creations take turns, so that they can't pass the limit together.
    await tx.$executeRaw(sql`SELECT FROM users WHERE id = ${caller.userId} FOR NO KEY UPDATE`);
    if ((await tx.endpoint.count({ where: own })) >= MOST_ENDPOINTS) {
      throw new AppError(
        "limit_reached",
        text(
          `An account can have at most ${MOST_ENDPOINTS} endpoints. Delete one first.`,
          `Satu akaun boleh mempunyai paling banyak ${MOST_ENDPOINTS} titik akhir. Padam satu dahulu.`,
        ),
      );
    }
    await tx.endpoint.create({
      data: {
        id,
        kind,
        ...own,
        ...credentials,
        ...raids,
        ...chat,
        ...(await checkScope(tx, caller, given.group_ids ?? null, [])),
        description: given.description || null,
        events: given.events,
        rateLimit: given.rate_limit,
        secret: service.vault.seal(secret, id),
        gate: { create: { opensAt: new Date(0) } },
        health: { create: {} },
      },
    });
    await audit(tx, caller, "endpoint.created", id, { url: credentials.url });
    return { ...(await getEndpoint(service, caller, id, tx)), secret };
  });
}

/** An absent field stays as it is. Null clears one that can be empty. */
export async function updateEndpoint(
  service: Service,
  caller: Caller,
  id: string,
  input: unknown,
): Promise<EndpointView> {
  const stored = await findOwnEndpoint(service.db, caller, id);
  const given = parseInput(endpointChange, input);
  const chat = await changeChat(service, caller, stored, given.chat_id);
  const serial = await withOwnEndpoint(service, caller, id, async (tx, endpoint) => {
    const credentials = changeCredentials(service, endpoint, given);
    checkUrlSuitsKind(endpoint.kind, credentials.url);
    const rateChanged = given.rate_limit !== undefined && given.rate_limit !== endpoint.rateLimit;
    await tx.endpoint.update({
      where: { id: endpoint.id },
      data: {
        ...credentials,
        ...checkChatFields(endpoint, given),
        ...chat,
        ...(given.group_ids !== undefined && (await checkScope(tx, caller, given.group_ids, endpoint.groupIds))),
        description: given.description === "" ? null : given.description,
        events: given.events ?? undefined,
        rateLimit: given.rate_limit,
        // A wait that the old limit set could be far longer than the new one asks.
        gate: rateChanged ? { update: { opensAt: new Date(0) } } : undefined,
      },
    });
    await audit(tx, caller, "endpoint.updated", endpoint.id, { url: credentials.url, fields: Object.keys(given) });
    return endpoint.serial;
  });
  await service.scheduler.wake([serial]);
  return getEndpoint(service, caller, id);
}
