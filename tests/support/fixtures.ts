import { randomInt } from "node:crypto";
import { EVENT_TYPES } from "../../lib/protocol/events";
import { apiClient } from "./api";

export const PASSWORD = "correct horse battery";

export async function createGroup(service, title = "Gophers") {
  const id = -1_000_000_000_000 - randomInt(2 ** 32);
  await service.operator.put(`/groups/${id}`, { title });
  return id;
}

/** An admin of the given groups, as an API client with its `id` and `email`. Only one given a password can sign in. */
export async function createAdmin(service, groupIds = [], { password = undefined } = {}) {
  const email = `admin-${randomInt(2 ** 40)}@example.com`;
  const { id } = await service.operator.post("/users", { email, password });
  for (const groupId of groupIds) await service.operator.put(`/groups/${groupId}/admins/${id}`);
  const { key } = await service.operator.post(`/users/${id}/keys`, { name: "tests" });
  return { ...apiClient(service.url, key), id, email };
}

export function createEndpoint(owner, fields) {
  return owner.post("/endpoints", { events: EVENT_TYPES, ...fields });
}

export function joined(groupId, userId = 42, fields = {}) {
  return { type: "user.joined", group_id: groupId, data: { user: { id: userId } }, ...fields };
}

export function verdict(groupId, fields = {}) {
  return {
    group_id: groupId,
    user: { id: 42, username: "spammer" },
    message: { id: 7, text: "Buy now" },
    decision: { score: 0.98, reason: "Scam", action: "ban" },
    ...fields,
  };
}
