// The built product under test, with its dashboard loaded and default settings, but for being allowed to reach loopback.
import { readFileSync } from "node:fs";
import { createAdmin, createEndpoint, createGroup } from "../tests/support/fixtures.ts";
import { OPERATOR_KEY, startService } from "../tests/support/service.ts";
import { createStorage } from "../tests/support/storage.ts";
import { publisher, until } from "./load.js";

const ENDPOINTS_AN_ACCOUNT = 100;

/** Runs `measure` on a new installation: on the server at `serverUrl`, or embedded without one. */
export async function withProduct({ serverUrl, env, withInngest = false }, measure) {
  const storage = await createStorage(serverUrl ?? "");
  const service = await startService({
    pages: true,
    longRunning: true,
    withInngest,
    env: { ...storage.env, TELM_RETRY_SCHEDULE: "", ...env },
  });
  const metrics = async () =>
    (await fetch(`${service.url}/metrics`, { headers: { authorization: `Bearer ${OPERATOR_KEY}` } })).text();
  const [{ id }] = (await service.operator.get("/users")).data;
  const { key } = await service.operator.post(`/users/${id}/keys`, { name: "engine", scope: "publish" });
  // Next.js sets up hooks that slow every promise when it renders its first page.
  await (await fetch(`${service.url}/sign-in`)).text();
  const product = {
    service,
    url: service.url,
    publish: publisher(service.url, key),

    /** Makes endpoints at a sink, each with a group of its own or all on one, and gives the groups. */
    async connect(sink, { endpoints, oneGroup = false }) {
      const groupIds = [];
      for (let made = 0; made < (oneGroup ? 1 : endpoints); made++) groupIds.push(await createGroup(service));
      for (let first = 0; first < endpoints; first += ENDPOINTS_AN_ACCOUNT) {
        const owner = await createAdmin(
          service,
          oneGroup ? groupIds : groupIds.slice(first, first + ENDPOINTS_AN_ACCOUNT),
        );
        for (let made = first; made < Math.min(endpoints, first + ENDPOINTS_AN_ACCOUNT); made++) {
          const fields = { url: `${sink.url}/${made}`, group_ids: [groupIds[made % groupIds.length]] };
          sink.secrets.set(`/${made}`, (await createEndpoint(owner, fields)).secret);
        }
      }
      return groupIds;
    },

    /** Waits until this many attempts have been committed to the log since the service started. */
    logged: (count) =>
      until(
        async () =>
          [...(await metrics()).matchAll(/^telm_attempts_total.* (\d+)$/gm)].reduce(
            (sum, [, n]) => sum + Number(n),
            0,
          ) >= count,
        10,
      ),

    memoryMb: () => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${service.pid}/status`, "utf8"))[1]) / 1024,

    /** Linux counts in hundredths of a second. */
    cpuMs() {
      const [user, system] = readFileSync(`/proc/${service.pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
      return (Number(user) + Number(system)) * 10;
    },
  };
  try {
    return await measure(product);
  } finally {
    await product.publish.close();
    await service.stop("SIGKILL");
    await service.close();
    await storage.remove();
  }
}

export async function onEachDatabase(serverUrl, measure) {
  await measure("server", { serverUrl });
  await measure("embedded", {});
}

/** The most memory that the service held while `work` ran. */
export async function peakMemoryMb(product, work) {
  let peak = product.memoryMb();
  const watch = setInterval(() => {
    peak = Math.max(peak, product.memoryMb());
  }, 50);
  await work().finally(() => clearInterval(watch));
  return peak;
}
