import { unescape as decodePercents } from "node:querystring";
import { openCredentials } from "@/lib/endpoints/credentials";
import { sealedSecrets } from "@/lib/endpoints/signing-secrets";
import { type HttpResult, httpClient } from "@/lib/outbound/http-client";
import type { Service } from "@/lib/platform/service";
import { SECRET_PREFIX } from "@/lib/protocol/signature";
import { receiveInInbox } from "./inbox";
import type { Secrets } from "./request-headers";
import type { StoredTarget } from "./types";

/** A shorter value would match ordinary words in a reply. */
const SHORTEST_HIDDEN_VALUE = 6;

/** How a value comes back in an echo: as it is, in JSON, in PHP's JSON, or in a URL. */
function spellings(value: string): string[] {
  if (value.length < SHORTEST_HIDDEN_VALUE) return [];
  const inJson = JSON.stringify(value).slice(1, -1);
  return [...new Set([value, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(value)])];
}

/** An endpoint as it is at the moment of a claim, decrypted. */
export interface Target {
  shownUrl: string | null;
  secrets: Secrets;
  secretHeaderNames: string[];
  /** Some receivers echo their request or their settings, and none of these may reach the log that way. */
  hiddenValues: string[];
  post(headers: string[], body: Buffer): Promise<HttpResult>;
}

export function openTarget(service: Service, stored: StoredTarget): Target {
  const { vault } = service;
  const sealed = sealedSecrets(stored);
  const secrets = {
    current: vault.open(sealed.current, stored.id),
    next: sealed.next && vault.open(sealed.next, stored.id),
  };
  const { url: href, headers: secretHeaders } = openCredentials(vault, stored);
  const url = href ? new URL(href) : undefined;
  const [user, password] = [decodePercents(url?.username ?? ""), decodePercents(url?.password ?? "")];
  if (user || password) secretHeaders.Authorization = `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;

  const extraHeaders = Object.entries(secretHeaders).flat();
  const hiddenValues = [
    ...[secrets.current, secrets.next ?? ""].map((secret) => secret.slice(SECRET_PREFIX.length)),
    ...Object.values(secretHeaders).map((value) => value.replace(/^(Basic|Bearer) +/i, "")),
    password || user,
  ].flatMap(spellings);
  const post = httpClient(service);
  const [origin, path] = url ? [url.origin, url.pathname + url.search] : ["", ""];
  return {
    shownUrl: stored.url,
    secrets,
    secretHeaderNames: Object.keys(secretHeaders),
    hiddenValues,
    post: url
      ? (headers, body) => post({ origin, path, headers: headers.concat(extraHeaders), body })
      : async (headers, body) => receiveInInbox(headers, body, secrets.current),
  };
}
