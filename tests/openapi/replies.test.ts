// Calls every operation in the document, so a new route is covered as soon as it is registered.
import { Ajv2020 } from "ajv/dist/2020";
import addFormats from "ajv-formats";
import { beforeAll, expect, test } from "vitest";
import { EVENT_TYPES } from "@/lib/protocol/events";
import { apiClient } from "../support/api";
import { createAdmin, joined, verdict } from "../support/fixtures";
import { scene } from "../support/scene";
import { botForFile } from "../telegram/setting";

const running = botForFile();
const ajv = addFormats(new Ajv2020({ strict: false }));
let document: Record<string, object>;

beforeAll(async () => {
  document = await running.service.operator.get("/openapi.json");
  ajv.addSchema(document, "document");
});

function expectValid(value, ...keys) {
  const pointer = keys.map((key) => encodeURIComponent(String(key).replaceAll("/", "~1"))).join("/");
  const validate = ajv.getSchema(`document#/${pointer}/schema`);
  expect.soft(validate?.(value), `${keys.join(" ")}: ${ajv.errorsText(validate?.errors)}`).toBe(true);
}

function expectDocumented({ path, method, responses }, { status, headers, text, json }) {
  const response = status >= 400 ? "default" : status;
  const type = headers.get("content-type")?.split(";")[0];
  expect.soft(responses, `${method} ${path}`).toHaveProperty([response]);
  if (text) expectValid(json ?? text, "paths", path, method, "responses", response, "content", type);
  else expect.soft(responses[response], `${method} ${path}`).not.toHaveProperty("content");
}

/** Deletions come last, the more specific first, so that each finds its object. */
function operations() {
  const all = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  const rank = ({ method, path }) => (method !== "delete" ? 0 : path.startsWith("/users") ? 2 : 1);
  return all.sort((a, b) => rank(a) - rank(b));
}

/** An id for each kind of path segment, after a failure and a notice so that lists have something in them. */
async function populate() {
  const { api, groupId, endpoint, receiver, publish, settled } = await scene(running.service, { answer: 500 });
  const [event] = (await publish()).ids;
  const delivery = await settled("failed");
  receiver.answer = 200;
  await api.post(`/endpoints/${endpoint.id}/test`);
  const job = await api.post("/deliveries/replay");
  const [notice] = (await api.get("/notices")).data;
  const admin = await createAdmin(running.service, [groupId]);
  const key = await api.post(`/users/${admin.id}/keys`, { name: "spare" });
  const ids = {
    endpoints: endpoint.id,
    deliveries: delivery.id,
    events: event,
    groups: groupId,
    users: admin.id,
    admins: admin.id,
    keys: key.id,
    jobs: job.job_id,
  };
  /** For the operations that need more than an empty object. */
  const bodies = {
    publishEvents: joined(groupId),
    publishVerdicts: [verdict(groupId)],
    createEndpoint: { url: receiver.url, events: ["user.left"], headers: { "X-Token": "abc" }, rate_limit: 5 },
    markNoticesRead: { through: notice.id },
    createGroup: { id: -42, title: "New" },
    saveGroup: { title: "Renamed" },
    createUser: { email: "invited@example.com" },
    createKey: { name: "engine" },
  };
  return { ids, bodies };
}

test("every operation's reply and refusal match the document", async () => {
  const { ids, bodies } = await populate();
  const refused = {};
  for (const operation of operations()) {
    const { method, path, operationId, requestBody } = operation;
    const address = path.replace(/(\w+)\/{\w+}/g, (_, kind) => `${kind}/${ids[kind]}`);
    const body = requestBody && (bodies[operationId] ?? {});
    if (body) expectValid(body, "paths", path, method, "requestBody", "content", "application/json");
    const call = (api) => api.call(method.toUpperCase(), address, body);
    expectDocumented(operation, await call(apiClient(running.service.url)));
    const reply = await call(running.service.operator);
    expectDocumented(operation, reply);
    if (reply.status >= 400) refused[operationId] = reply.json.detail;
  }
  expect(refused, "Give these an id or a body in populate()").toEqual({});
});

test("a refusal that names fields matches too", async () => {
  const reply = await running.service.operator.call("POST", "/events", { type: "user.danced" });
  expect(reply.json.errors).not.toEqual([]);
  expectDocumented({ path: "/events", method: "post", ...document.paths["/events"].post }, reply);
});

test("real deliveries and the examples match the document's webhooks", async () => {
  const { api, groupId, endpoint, receiver, settled } = await scene(running.service);
  await api.post("/verdicts", verdict(groupId, { until: "2030-01-01T00:00:00Z" }));
  await settled("succeeded", 2);
  for (const type of [...EVENT_TYPES, "ping"]) await api.post(`/endpoints/${endpoint.id}/test`, { type });
  expect(receiver.requests).toHaveLength(10);
  for (const { json, headers } of receiver.requests) {
    const { parameters, requestBody } = document.webhooks[json.type].post;
    for (const body of [json, requestBody.content["application/json"].example]) {
      expectValid(body, "webhooks", json.type, "post", "requestBody", "content", "application/json");
    }
    const named = (list) => list.map(({ name }) => name.toLowerCase());
    const sent = Object.keys(headers).filter((name) => /^(x-telm|webhook)-/.test(name));
    expect(named(parameters)).toEqual(expect.arrayContaining(sent));
    expect(sent).toEqual(expect.arrayContaining(named(parameters.filter(({ required }) => required))));
  }
});
