import { join } from "node:path";
import type pg from "pg";
import { createClient, createPool, type Database, serverConnection } from "./database";
import { createLogger, type Logger } from "./logger";
import { migrate } from "./migrate";
import { type Settings, StartError } from "./settings";
import { Vault } from "./vault";

export type Engine = "timer" | "inngest";

export const INNGEST_PATH = "/api/inngest";

export interface SchedulerState {
  engine: Engine;
  reachable: boolean;
}

/** Decides when the delivery and upkeep code runs. Postgres knows what is due, so a lost wake-up only delays it. */
export interface Scheduler {
  readonly engine: Engine;
  /** These endpoints may have deliveries due. Never rejects. */
  wake(endpointSerials: number[]): Promise<void>;
  /** A chore has work now, or will have after this long. Never rejects. */
  wakeUpkeep(inMs?: number): Promise<void>;
  /** Answers an outside scheduler's calls to `INNGEST_PATH`. */
  readonly handleRequest?: (request: Request) => Promise<Response>;
  state(): Promise<SchedulerState>;
  start(): void;
  /** Resolves once what was in flight has been recorded. */
  stop(): Promise<void>;
}

/** What every operation is given. One exists in a process, and Next.js's copy of `lib` shares it. */
export interface Service {
  readonly settings: Settings;
  readonly db: Database;
  /** The connections under `db`, for `queryPrepared`. */
  readonly pool: pg.Pool;
  readonly vault: Vault;
  readonly log: Logger;
  scheduler: Scheduler;
  /** See `perService`. */
  readonly parts: Map<string, unknown>;
  close(): Promise<void>;
}

/** Makes a getter for something that exists once for each service. A module's variable would exist once for each bundle. */
export function perService<Part>(name: string, create: (service: Service) => Part): (service: Service) => Part {
  return (service) => {
    if (!service.parts.has(name)) service.parts.set(name, create(service));
    return service.parts.get(name) as Part;
  };
}

/** Where the data is: a PostgreSQL server, or the embedded database. */
export interface Storage {
  connection: pg.PoolConfig;
  encryptionKey: string;
  close?(): Promise<void>;
}

export function serverStorage({ databaseUrl, encryptionKey }: Settings): Storage {
  if (!databaseUrl || !encryptionKey) {
    throw new StartError("DATABASE_URL is required here: only `npm start` can run the embedded database.");
  }
  return { connection: serverConnection(databaseUrl), encryptionKey };
}

async function checkEncryptionKey(db: Database, vault: Vault): Promise<void> {
  await db.installation.createMany({ data: { keyFingerprint: vault.fingerprint }, skipDuplicates: true });
  const { keyFingerprint } = await db.installation.findFirstOrThrow();
  if (keyFingerprint !== vault.fingerprint) {
    throw new StartError("TELM_ENCRYPTION_KEY is not the key that this database's secrets were stored with.");
  }
}

export interface ServiceOptions {
  settings: Settings;
  storage: Storage;
  /** The folder that holds `prisma/`. */
  packageRoot: string;
  createScheduler(service: Service): Scheduler;
}

/** Connects and migrates. The caller starts the scheduler. */
export async function openService({
  settings,
  storage,
  packageRoot,
  createScheduler,
}: ServiceOptions): Promise<Service> {
  const log = createLogger(settings.logLevel);
  const pool = createPool(storage.connection, log);
  const db = createClient(pool);
  const vault = new Vault(storage.encryptionKey);
  const close = async (): Promise<void> => {
    await db.$disconnect();
    await pool.end();
    await storage.close?.();
  };
  try {
    await migrate(pool, join(packageRoot, "prisma", "migrations"));
    await checkEncryptionKey(db, vault);
  } catch (error) {
    await close();
    throw error;
  }
  // The service and its scheduler each need the other.
  const service = { settings, db, pool, vault, log, parts: new Map(), close } as Service;
  service.scheduler = createScheduler(service);
  return service;
}
