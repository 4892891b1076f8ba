import { addGroupAdmin, removeGroupAdmin } from "@/lib/accounts/group-admins";
import { groupChange, groupView, listGroups, saveGroup } from "@/lib/accounts/groups";
import { createdKey, createKey, keyView, listKeys, newKey, revokeKey } from "@/lib/accounts/keys";
import { createdUser, createUser, getUser, listUsers, newUser, removeUser, userView } from "@/lib/accounts/users";
import { type Route, route } from "@/lib/api/route";
import { pageOf, pageQuery } from "@/lib/platform/paging";

export const accountRoutes: Route[] = [
  route({
    method: "GET",
    path: "/groups",
    name: "listGroups",
    summary: "List the groups that you administer",
    query: pageQuery,
    reply: pageOf(groupView),
    handle: ({ service, caller, query }) => listGroups(service, caller, query),
  }),
  route({
    method: "PUT",
    path: "/groups/{id}",
    name: "saveGroup",
    summary: "Create or rename a group (operator)",
    body: groupChange,
    reply: groupView,
    handle: ({ service, caller, params, body }) => saveGroup(service, caller, params.id, body.value),
  }),
  route({
    method: "PUT",
    path: "/groups/{id}/admins/{user_id}",
    name: "addGroupAdmin",
    summary: "Make an account an admin of a group (operator)",
    handle: ({ service, caller, params }) => addGroupAdmin(service, caller, params.id, params.user_id),
  }),
  route({
    method: "DELETE",
    path: "/groups/{id}/admins/{user_id}",
    name: "removeGroupAdmin",
    summary: "Take a group from an account (operator)",
    handle: ({ service, caller, params }) => removeGroupAdmin(service, caller, params.id, params.user_id),
  }),
  route({
    method: "POST",
    path: "/users",
    name: "createUser",
    summary: "Create an account for an admin (operator)",
    body: newUser,
    reply: createdUser,
    status: 201,
    handle: ({ service, caller, body }) => createUser(service, caller, body.value),
  }),
  route({
    method: "GET",
    path: "/users",
    name: "listUsers",
    summary: "List accounts (operator)",
    query: pageQuery,
    reply: pageOf(userView),
    handle: ({ service, caller, query }) => listUsers(service, caller, query),
  }),
  route({
    method: "GET",
    path: "/users/{id}",
    name: "getUser",
    summary: "Get an account; `me` names your own",
    reply: userView,
    handle: ({ service, caller, params }) => getUser(service, caller, params.id),
  }),
  route({
    method: "DELETE",
    path: "/users/{id}",
    name: "removeUser",
    summary: "Remove an account with its keys and endpoints (operator)",
    handle: ({ service, caller, params }) => removeUser(service, caller, params.id),
  }),
  route({
    method: "POST",
    path: "/users/{id}/keys",
    name: "createKey",
    summary: "Create an API key",
    body: newKey,
    reply: createdKey,
    status: 201,
    handle: ({ service, caller, params, body }) => createKey(service, caller, params.id, body.value),
  }),
  route({
    method: "GET",
    path: "/users/{id}/keys",
    name: "listKeys",
    summary: "List the API keys of an account",
    query: pageQuery,
    reply: pageOf(keyView),
    handle: ({ service, caller, params, query }) => listKeys(service, caller, params.id, query),
  }),
  route({
    method: "DELETE",
    path: "/keys/{id}",
    name: "revokeKey",
    summary: "Revoke an API key",
    handle: ({ service, caller, params }) => revokeKey(service, caller, params.id),
  }),
];
