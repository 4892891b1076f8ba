import { resolve } from "node:path";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import { type TelegramSettings, telegramVariables } from "./telegram-settings";

export class StartError extends Error {}

export class FolderInUseError extends StartError {}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function duration(longest: string): z.ZodType<number, string> {
  const toMs = (value: string): number => {
    const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) *(ms|s|m|h|d)$/.exec(value.trim().toLowerCase()) ?? [];
    return Math.round(Number(amount) * (UNIT_MS[unit] ?? Number.NaN));
  };
  return z
    .string()
    .refine(
      (value) => toMs(value) >= 1 && toMs(value) <= toMs(longest),
      `must be from 1ms to ${longest}, written with a unit: ms, s, m, h or d`,
    )
    .transform(toMs);
}

function list<Item>(item: z.ZodType<Item, string>): z.ZodType<Item[], string> {
  return z
    .string()
    .transform((value) => value.split(",").flatMap((part) => part.trim() || []))
    .pipe(z.array(item));
}

export type Network = [ipaddr.IPv4 | ipaddr.IPv6, number];

const network = z
  .string()
  .transform((value) => (value.includes("/") ? value : `${value}/${value.includes(":") ? 128 : 32}`))
  .pipe(z.union([z.cidrv4(), z.cidrv6()], "must list CIDR ranges, such as 127.0.0.0/8,::1/128"))
  .transform((value): Network => ipaddr.parseCIDR(value));

const longKey = z.string().min(32, "must have at least 32 characters");
export const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http: or https: URL" });
const PORT_RANGE = "must be a number from 1 to 65535";

const environment = z.object({
  PORT: z.coerce.number(PORT_RANGE).int(PORT_RANGE).min(1, PORT_RANGE).max(65_535, PORT_RANGE).default(3000),
  TELM_HOST: z.string().default("127.0.0.1"),
  TELM_PUBLIC_URL: httpUrl
    .refine((url) => !URL.canParse(url) || new URL(url).pathname === "/", "must have no path")
    .transform((url) => new URL(url).origin)
    .optional(),
  TELM_DATA_DIR: z.string().default("./data"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must be a postgres:// URL")
    .optional(),
  TELM_ENCRYPTION_KEY: longKey.optional(),
  TELM_OPERATOR_KEY: longKey.optional(),
  TELM_ALLOW_NETWORKS: list(network).default([]),
  TELM_RETRY_SCHEDULE: list(duration("30d"))
    .refine((delays) => delays.length >= 1 && delays.length <= 100, "must list from 1 to 100 delays")
    .prefault("1m,5m,30m,2h,6h"),
  TELM_TIMEOUT: duration("10m").prefault("15s"),
  TELM_RETENTION: duration("3650d").prefault("30d"),
  SMTP_URL: z
    .url({
      protocol: /^smtps?$/,
      hostname: /./,
      error:
        "must look like smtp://user:password@host:587 or smtps://…, with any / ? # or % in the password percent-encoded",
    })
    .optional(),
  TELM_MAIL_FROM: z
    .string()
    .regex(/^([^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>|[^\s<>@]+@[^\s<>@]+)$/, "must be an address, or Name <address>")
    .optional(),
  TELM_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent"))
    .default("info"),
});

export type Environment = Record<string, string | undefined>;

/** Checks some of the environment's variables, and stops the start with the name of each bad one. */
export function readVariables<Schema extends z.ZodType>(schema: Schema, env: Environment): z.output<Schema> {
  // An empty value, as a copied `.env` template has, means unset.
  const given = Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined]);
  const result = schema.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}.`);
  throw new StartError([...new Set(problems)].join("\n"));
}

export interface Settings {
  port: number;
  host: string;
  publicUrl: string;
  dataDir: string;
  databaseUrl: string | undefined;
  encryptionKey: string | undefined;
  operatorKey: string | undefined;
  allowedNetworks: Network[];
  retryDelaysMs: number[];
  timeoutMs: number;
  retentionMs: number;
  mail: { url: string; from: string } | undefined;
  logLevel: string;
  /** Undefined without a bot. */
  telegram: TelegramSettings | undefined;
}

export function readSettings(env: Environment): Settings {
  const given = readVariables(environment, env);
  if (given.DATABASE_URL && !given.TELM_ENCRYPTION_KEY) {
    throw new StartError(
      "TELM_ENCRYPTION_KEY is required with DATABASE_URL: a generated key would vanish with this machine, and the stored secrets with it. Make one with `openssl rand -base64 32`.",
    );
  }
  const { SMTP_URL: url, TELM_MAIL_FROM: from } = given;
  if (url && !from) throw new StartError("TELM_MAIL_FROM is required with SMTP_URL: it is the sender's address.");
  return {
    port: given.PORT,
    host: given.TELM_HOST,
    publicUrl: given.TELM_PUBLIC_URL ?? `http://localhost:${given.PORT}`,
    dataDir: resolve(given.TELM_DATA_DIR),
    databaseUrl: given.DATABASE_URL,
    encryptionKey: given.TELM_ENCRYPTION_KEY,
    operatorKey: given.TELM_OPERATOR_KEY,
    allowedNetworks: given.TELM_ALLOW_NETWORKS,
    retryDelaysMs: given.TELM_RETRY_SCHEDULE,
    timeoutMs: given.TELM_TIMEOUT,
    retentionMs: given.TELM_RETENTION,
    mail: url && from ? { url, from } : undefined,
    logLevel: given.TELM_LOG_LEVEL,
    telegram: readVariables(telegramVariables, env),
  };
}
