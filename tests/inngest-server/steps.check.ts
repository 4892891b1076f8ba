import { expect, test } from "vitest";
import { scene, serviceForTest } from "../support/scene";

/** The API that Inngest's own UI reads. */
async function query({ env }, text) {
  const response = await fetch(`${env.INNGEST_BASE_URL}/v0/gql`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ query: text }),
  });
  const { data, errors } = await response.json();
  expect(errors).toBeUndefined();
  return data;
}

/** The names of each delivery run's steps. */
async function stepsOfRuns(inngest) {
  const { runs } = await query(
    inngest,
    `{ runs(orderBy: [{field: QUEUED_AT, direction: ASC}], filter: {from: "2020-01-01T00:00:00Z"}, preview: true) {
      edges { node { id function { slug } } }
    } }`,
  );
  const deliveries = runs.edges.filter(({ node }) => node.function.slug === "telm-webhooks-deliver");
  return Promise.all(
    deliveries.map(async ({ node }) => {
      const { runTrace } = await query(inngest, `{ runTrace(runID: "${node.id}") { childrenSpans { name stepID } } }`);
      // The server keeps several spans for a step, and its UI shows them as one.
      const steps = runTrace.childrenSpans.filter(({ stepID }) => stepID);
      return [...new Map(steps.map(({ stepID, name }) => [stepID, name])).values()];
    }),
  );
}

test("the server shows a failing delivery as one run of six attempts with waits between them", async () => {
  const service = await serviceForTest({ env: { TELM_RETRY_SCHEDULE: "3s,3s,3s,3s,3s" } });
  const { publish, receiver } = await scene(service, { answer: 500 });
  await publish();
  await expect.poll(() => receiver.requests, { timeout: 120_000 }).toHaveLength(6);
  await expect
    .poll(() => stepsOfRuns(service.inngest), { interval: 500 })
    .toContainEqual([1, 2, 3, 4, 5, 6].flatMap((number) => ["wait", `attempt ${number}`]).slice(1));
});
