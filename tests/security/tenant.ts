import { randomBytes, randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { createAdmin, createEndpoint, createGroup, PASSWORD, verdict } from "../support/fixtures";
import { startReceiver } from "../support/receiver";

const word = () => randomBytes(8).toString("hex");

/** Answers as a debugging receiver does: with its request, in the spellings that common languages give it. */
function echo({ headers, rawHeaders, json }, signingSecrets) {
  const basic = Buffer.from(headers.authorization.slice("Basic ".length), "base64").toString();
  const asJson = JSON.stringify({
    token: headers["x-token"],
    basic,
    authorization: headers.authorization,
    signingSecrets,
  });
  const spellings = [
    asJson,
    asJson.replaceAll("/", "\\/"),
    encodeURIComponent(headers["x-token"]),
    rawHeaders.join("\n"),
  ];
  return {
    status: json.type === "user.banned" ? 500 : 200,
    headers: { "x-seen": headers["x-token"] },
    body: spellings.join("\n"),
  };
}

/**
 * An admin with one of everything. `marks` are values that only it and the operator have reason to see, and `secrets`
 * are values that nobody may see again. `ids` is keyed by the path segment that such an id follows.
 */
export async function createTenant(service) {
  const [title, description, path, message, keyName, urlPassword, token] = Array.from({ length: 7 }, word);
  const memberId = randomInt(10 ** 11, 10 ** 12);
  const groupId = await createGroup(service, title);
  const admin = await createAdmin(service, [groupId], { password: PASSWORD });
  const key = await admin.post("/users/me/keys", { name: keyName });
  const signingSecrets = [];
  const receiver = await startReceiver((request) => echo(request, signingSecrets));
  const endpoint = await createEndpoint(admin, {
    url: `${receiver.url.replace("//", `//user:${urlPassword}@`)}/${path}`,
    headers: { "X-Token": `${token}/"a b"=` },
    description,
  });
  signingSecrets.push(endpoint.secret, (await admin.post(`/endpoints/${endpoint.id}/rotate-secret`)).secret);

  const failed = async () => {
    while ((await admin.get("/deliveries?status=pending")).data.length > 0) await setTimeout(100);
    return (await admin.get("/deliveries?status=failed")).data[0];
  };
  const { ids: eventIds } = await service.operator.post(
    "/verdicts",
    verdict(groupId, { user: { id: memberId }, message: { id: 7, text: message } }),
  );
  const delivery = await failed();
  const { job_id: jobId } = await admin.post("/deliveries/replay", { status: "succeeded" });
  await failed();

  const ids = {
    users: admin.id,
    admins: admin.id,
    keys: key.id,
    groups: groupId,
    endpoints: endpoint.id,
    deliveries: delivery.id,
    events: eventIds[0],
    jobs: jobId,
  };
  return {
    admin,
    receiver,
    ids,
    marks: [title, description, path, message, keyName, admin.email, memberId, ...Object.values(ids)].map(String),
    /** Each filter that could reach its rows, on its own. */
    filters: { endpoint_id: endpoint.id, event_id: eventIds[0], group_id: groupId, user_id: memberId, q: message },
    secrets: [
      ...signingSecrets.flatMap((secret) => secret.slice("whsec_".length).match(/\w{8,}/g)),
      Buffer.from(`user:${urlPassword}`).toString("base64").slice(0, 20),
      ...[
        urlPassword,
        token,
        key.key,
        admin.key,
        PASSWORD,
        service.env.TELM_OPERATOR_KEY,
        service.env.TELM_ENCRYPTION_KEY,
      ],
    ],
    /** Whatever an outsider could have changed. */
    async state() {
      const paths = ["/users/me", "/groups", "/endpoints", "/deliveries", "/journal", "/notices", "/notices/unread"];
      const seen = await Promise.all(
        paths.map(async (path) => (await admin.get(path)).data ?? (await admin.get(path))),
      );
      const keys = (await admin.get("/users/me/keys")).data.map(({ id }) => id);
      return { seen, keys, requests: receiver.requests.length };
    },
  };
}

/** Fills a route's `{id}` or a page's `[id]` with the tenant's own. */
export function pathInto(tenant, template) {
  return template.replace(/([\w-]+)\/[{[]\w+[}\]]/g, (_, kind) => {
    if (!tenant.ids[kind]) throw new Error(`Give createTenant an id for "${kind}", so that ${template} can be tested.`);
    return `${kind}/${tenant.ids[kind]}`;
  });
}

/** The route's path, alone and with each filter that it takes. */
export function pathsOf(tenant, route) {
  const path = pathInto(tenant, route.path);
  const filters = Object.entries(tenant.filters).filter(([name]) => route.query?.shape[name]);
  return [path, ...filters.map(([name, value]) => `${path}?${name}=${value}`)];
}

/** Which of the values a reply shows, leaving out those that the request itself gave. */
export function shownIn(reply, values, request = "") {
  return values.filter((value) => reply.includes(value) && !request.includes(value));
}

/** For running every call against one tenant. */
export function removalsLast(names) {
  const rank = (name) => [/^(delete|revoke|remove)/, /^removeUser/].filter((pattern) => pattern.test(name)).length;
  return names.toSorted((first, second) => rank(first) - rank(second));
}
