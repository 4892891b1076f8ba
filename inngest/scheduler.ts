import { setTimeout as sleep } from "node:timers/promises";
import { Inngest } from "inngest";
import { serve } from "inngest/edge";
import { findDueEndpoints } from "@/lib/delivery/due";
import { INNGEST_PATH, type Scheduler, type SchedulerState, type Service } from "@/lib/platform/service";
import { createFunctions } from "./functions";
import { RunRequests } from "./run-requests";
import type { InngestSettings } from "./settings";
import { Steps } from "./steps";

const CALL_TIMEOUT_MS = 10_000;
/** How long a reply waits for Inngest to take its wake-up, where the process may be frozen afterwards. */
const WAKE_PATIENCE_MS = 1000;
const RETRY_REGISTRATION_MS = 2000;
/** A self-hosted server that loses its state loses the functions too, the sweep among them. */
const REPEAT_REGISTRATION_MS = 20_000;

/** The SDK parses a body before it checks the signature, and throws on one that Inngest can't have signed. */
function refuseMalformed(error: unknown): Response {
  if (!(error instanceof SyntaxError)) throw error;
  return Response.json({ message: "Unauthorized" }, { status: 401 });
}

export class InngestScheduler implements Scheduler {
  readonly engine = "inngest";
  readonly handleRequest: (request: Request) => Promise<Response>;
  readonly #register: () => Promise<Response>;
  readonly #requests: RunRequests;
  readonly #steps: Steps;
  #registeredAt = Number.NEGATIVE_INFINITY;
  #registering: Promise<void> | undefined;
  #warned = false;
  #interval: NodeJS.Timeout | undefined;

  /** `longLived` means that the process keeps running between requests. */
  constructor(
    private readonly service: Service,
    private readonly settings: InngestSettings,
    private readonly longLived: boolean,
  ) {
    const { serveOrigin, ...connection } = settings;
    const client = new Inngest({
      id: "telm-webhooks",
      ...connection,
      logger: service.log,
      // Its own messages repeat on every try, and those that matter are logged here once.
      internalLogger: service.log.child({}, { level: service.settings.logLevel === "debug" ? "debug" : "silent" }),
      // One step to a request, so that a request is as bounded in time as a step is.
      checkpointing: false,
      fetch: (input, init) => fetch(input, { ...init, signal: AbortSignal.timeout(CALL_TIMEOUT_MS) }),
    });
    this.#requests = new RunRequests(service, client);
    this.#steps = new Steps(service, this.#requests, longLived);
    // Without `serveOrigin`, the SDK would register whatever host a request names.
    const app = {
      client,
      functions: Object.values(createFunctions(client, this.#steps)),
      serveOrigin,
      servePath: INNGEST_PATH,
    };
    const mounted = serve({ ...app, enableUnauthedSync: false });
    this.handleRequest = (request) => mounted(request).catch(refuseMalformed);
    // The SDK registers only in answer to a request. This second handler takes ours, and is never mounted.
    const unmounted = serve({ ...app, enableUnauthedSync: true });
    const url = new URL(INNGEST_PATH, serveOrigin);
    this.#register = () => unmounted(new Request(url, { method: "PUT", headers: { host: url.host } }));
  }

  start(): void {
    this.#interval = setInterval(() => void this.#keepRegistered(), RETRY_REGISTRATION_MS).unref();
    void this.#keepRegistered();
  }

  wake(serials: number[]): Promise<void> {
    return this.#patiently(this.#requests.deliveries(serials.filter((serial) => !this.#steps.nudge(serial))));
  }

  wakeUpkeep(inMs?: number): Promise<void> {
    return this.#patiently(this.#requests.upkeep(inMs));
  }

  async state(): Promise<SchedulerState> {
    if (this.#registeredAt < 0 && this.#interval) await Promise.race([this.#registering, sleep(WAKE_PATIENCE_MS)]);
    return { engine: this.engine, reachable: this.#registeredAt > 0 && this.#requests.reachable };
  }

  async stop(): Promise<void> {
    clearInterval(this.#interval);
    await this.#steps.stop();
  }

  async #patiently(request: Promise<void>): Promise<void> {
    if (!this.longLived) await Promise.race([request, sleep(WAKE_PATIENCE_MS)]);
  }

  #keepRegistered(): Promise<void> | undefined {
    const isCurrent = this.settings.baseUrl
      ? Date.now() - this.#registeredAt < REPEAT_REGISTRATION_MS
      : this.#registeredAt > 0;
    if (isCurrent && this.#requests.reachable) return undefined;
    this.#registering ??= this.#registerOnce()
      .catch((error: unknown) => this.service.log.error({ err: error }, "Registering with Inngest failed"))
      .finally(() => {
        this.#registering = undefined;
      });
    return this.#registering;
  }

  async #registerOnce(): Promise<void> {
    const wasReachable = this.#requests.reachable;
    const response = await this.#register();
    const { message, modified } = (await response.json()) as { message?: string; modified?: boolean };
    this.#requests.reachable = response.ok;
    if (!response.ok) {
      if (wasReachable || !this.#warned)
        this.service.log.warn({ reason: message }, "Inngest has not accepted the functions. Trying on.");
      this.#warned = true;
      return;
    }
    this.#registeredAt = Date.now();
    if (wasReachable && !modified) return;
    // Requests made while Inngest was away were lost, and the other engine may have left work.
    await this.service.db.pendingRun.deleteMany();
    const due = await findDueEndpoints(this.service.db, 0);
    await Promise.all([this.#requests.deliveries(due.map(({ serial }) => serial)), this.#requests.upkeep()]);
  }
}
