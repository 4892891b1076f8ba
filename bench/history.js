import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PGlite } from "@electric-sql/pglite";
import pg from "pg";
import { createAdmin, createEndpoint, createGroup } from "../tests/support/fixtures.ts";
import { ms, steadyDelays } from "./delay.js";
import { percentile, startSink, timed, until } from "./load.js";
import { onEachDatabase, peakMemoryMb, withProduct } from "./product.js";
import { FIRST_USER_ID, RARE_TEXT, RARE_TYPE, seedHistory } from "./seed-history.js";

const DAY_MS = 86_400_000;
/** A view this quick is mostly the cost of a request, and its growth is noise. */
const NOISE_MS = 5;

/** The embedded database takes one process at a time, so the service is stopped meanwhile. */
async function seed({ service }, options) {
  await service.stop();
  const { DATABASE_URL: url, TELM_DATA_DIR: folder } = service.env;
  const db = url ? new pg.Client(url) : await PGlite.create(join(folder, "postgres"));
  await db.connect?.();
  await seedHistory((text, values) => db.query(text, values), options);
  await (url ? db.end() : db.close());
  await service.start();
}

/** Waits for the roll-ups and the search index, which a real installation would have built as it went. */
function settle(product) {
  return until(async () => {
    const before = product.cpuMs();
    await sleep(3000);
    return product.cpuMs() - before < 100;
  }, 0);
}

async function medianMs(api, path) {
  const times = [];
  for (let call = 0; call < 7; call++) {
    times.push(await timed(() => api.get(path)));
    // An admin may make 100 calls a second.
    await sleep(10);
  }
  return percentile(times, 0.5);
}

/** One admin with nearly everything, over ten endpoints of which one is paused, and one with a quiet group. */
async function populate({ service }) {
  const groupIds = [];
  for (let made = 0; made < 50; made++) groupIds.push(await createGroup(service));
  const rareGroupId = await createGroup(service);
  const [big, small] = [
    await createAdmin(service, [...groupIds, rareGroupId]),
    await createAdmin(service, [rareGroupId]),
  ];
  const endpoints = [];
  for (let first = 0; first < 50; first += 5) {
    const scope = [...groupIds.slice(first, first + 5), ...(first === 0 ? [rareGroupId] : [])];
    endpoints.push(await createEndpoint(big, { kind: "inbox", group_ids: scope }));
  }
  await big.post(`/endpoints/${endpoints[9].id}/pause`);
  await createEndpoint(small, { kind: "inbox" });
  return { groupIds, rareGroupId, big, small, endpoints };
}

async function viewsOf({ groupIds, rareGroupId, big, small, endpoints }) {
  const { data } = await big.get("/deliveries?status=failed");
  const longAgo = new Date(Date.now() - 20 * DAY_MS).toISOString();
  const views = (api, owner, paths) =>
    paths.map((path) => ({ api, path, name: owner + path.replace(/(dlv|evt|ep)_\w+|-?\d{6,}|20\d\d-.*Z/g, "…") }));
  const log = (filters) => filters.map((filter) => `/deliveries?${filter}`);
  return {
    lists: [
      ...views(big, "", [
        ...log([
          "",
          "status=failed",
          "status=held",
          "status=pending",
          "status=cancelled",
          "type=user.joined",
          `type=${RARE_TYPE}`,
        ]),
        ...log([
          `group_id=${groupIds[3]}`,
          `group_id=${rareGroupId}`,
          `user_id=${FIRST_USER_ID + 77}`,
          `until=${longAgo}`,
        ]),
        ...log([`endpoint_id=${endpoints[2].id}`, `event_id=${data[0].event_id}`, "status=failed&type=user.muted"]),
        ...[
          `/deliveries/${data[0].id}`,
          "/endpoints",
          `/endpoints/${endpoints[9].id}/backlog`,
          "/groups",
          "/notices",
          "/journal",
        ],
        ...[
          "/events",
          `/events?type=${RARE_TYPE}`,
          `/events?user_id=${FIRST_USER_ID + 77}`,
          `/events/${data[0].event_id}`,
        ],
        ...[
          "/attention",
          "/statistics/endpoints",
          ...["1h", "24h", "7d", "30d"].map((range) => `/statistics?range=${range}`),
        ],
      ]),
      ...views(small, "quiet admin's ", ["/deliveries", "/journal", "/events", "/statistics?range=30d"]),
    ],
    searches: views(big, "", log(["crypto", "@aisha_1200", RARE_TEXT, "nowhere to be found"].map((q) => `q=${q}`))),
  };
}

function timeViews(options, deliveries) {
  return withProduct(options, async (product) => {
    const people = await populate(product);
    await seed(product, { ...people, deliveries });
    await settle(product);
    const round = await viewsOf(people);
    for (const view of [...round.lists, ...round.searches]) view.ms = await medianMs(view.api, view.path);
    return round;
  });
}

export function views({ serverUrl, report }) {
  return onEachDatabase(serverUrl, async (database, options) => {
    const [small, large] = [await timeViews(options, 100_000), await timeViews(options, 1_000_000)];
    const worst = (list, measure) =>
      list.map((view, index) => ({ ...view, value: measure(view, index) })).sort((a, b) => b.value - a.value)[0];
    const slowest = worst(large.lists, (view) => view.ms);
    const growth = worst(
      large.lists,
      (view, index) => Math.max(view.ms, NOISE_MS) / Math.max(small.lists[index].ms, NOISE_MS),
    );
    const search = worst(large.searches, (view) => view.ms);
    const typical = percentile(
      large.lists.map((view) => view.ms),
      0.5,
    );
    report(
      `${large.lists.length} views at a million, ${database}`,
      `median ${ms(typical)}; slowest ${ms(slowest.ms)}, \`${slowest.name}\``,
      "100 ms",
      slowest.ms < 100,
    );
    report(
      `their growth from 100,000, ${database}`,
      `at most ${growth.value.toFixed(1)}×, \`${growth.name}\` at ${ms(growth.ms)}`,
      "2×",
      growth.value <= 2,
    );
    report(
      `text search at a million, ${database}`,
      `slowest ${ms(search.ms)}, \`${search.name}\``,
      "500 ms",
      search.ms < 500,
    );
    if (process.env.BENCH_DETAIL) {
      for (const kind of ["lists", "searches"]) {
        for (const [index, view] of large[kind].entries())
          report(view.name, `${ms(small[kind][index].ms)}, then ${ms(view.ms)}`);
      }
    }
  });
}

/** Times long work on `deliveries` old deliveries, each while a live endpoint gets 100 events a second. */
async function longWork(options, deliveries) {
  return withProduct(options, async (product) => {
    const { service } = product;
    const [live, old] = [await startSink(), await startSink()];
    const load = { perSecond: 100, groupIds: await product.connect(live, { endpoints: 1 }) };
    const groupIds = [await createGroup(service)];
    const owner = await createAdmin(service, groupIds);
    const endpoint = await createEndpoint(owner, { url: `${old.url}/0` });
    old.secrets.set("/0", endpoint.secret);
    await seed(product, { groupIds, deliveries });
    await settle(product);

    async function beside(work) {
      let took;
      const delays = steadyDelays(product, live, { ...load, done: () => took !== undefined });
      const memory = await peakMemoryMb(product, async () => {
        took = await timed(work);
      });
      return { took, memory, worst: percentile(await delays, 0.99) };
    }
    const results = {
      export: await beside(async () => {
        const response = await fetch(`${service.url}/api/v1/deliveries/export?format=jsonl`, {
          headers: { authorization: `Bearer ${owner.key}` },
        });
        let lines = 0;
        for await (const chunk of response.body) lines += Buffer.from(chunk).latin1Slice().split("\n").length - 1;
        if (lines !== deliveries) throw new Error(`The export had ${lines} lines.`);
      }),
      "bulk replay, until delivered": await beside(async () => {
        await old.reach((await owner.post(`/endpoints/${endpoint.id}/replay`, { status: "succeeded" })).count);
      }),
    };
    await service.stop();
    await sleep(5000);
    await service.start({ TELM_RETENTION: "5s" });
    results.pruning = await beside(() =>
      until(async () => (await owner.get("/deliveries?limit=1")).data.length === 0, 100),
    );
    live.close();
    old.close();
    return results;
  });
}

export function bulkWork({ serverUrl, report }) {
  return onEachDatabase(serverUrl, async (database, options) => {
    const [quarter, whole] = [await longWork(options, 25_000), await longWork(options, 100_000)];
    for (const [name, { took, memory, worst }] of Object.entries(whole)) {
      const { took: quarterTook, memory: quarterMemory } = quarter[name];
      const seconds = (value) => `${(value / 1000).toFixed(1)} s`;
      report(
        `${name}, 25,000 then 100,000, ${database}`,
        `${seconds(quarterTook)}, ${seconds(took)}; ${Math.round(quarterMemory)} MB, ${Math.round(memory)} MB; live p99 ${ms(worst)}`,
        "linear, flat, no stall",
        took < 5 * quarterTook && memory < 1.5 * quarterMemory && worst < 1000,
      );
    }
  });
}
