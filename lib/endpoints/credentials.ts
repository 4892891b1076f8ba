import { invalidField } from "@/lib/platform/errors";
import type { Endpoint } from "@/lib/platform/generated/client";
import type { Service } from "@/lib/platform/service";
import { text } from "@/lib/platform/text";
import type { Vault } from "@/lib/platform/vault";
import { isChat } from "./kinds";
import { MASK, maskUrl, parseEndpointUrl } from "./url";

export type CustomHeaders = Record<string, string>;

/** Where requests go and what they prove themselves with, unmasked. */
export interface Credentials {
  url: string | null;
  headers: CustomHeaders;
}

type Stored = Pick<Endpoint, "id" | "url" | "credentials">;

export function openCredentials(vault: Vault, { id, url, credentials }: Stored): Credentials {
  return credentials ? JSON.parse(vault.open(credentials, id)) : { url, headers: {} };
}

const RETYPE = text(
  "Enter the real value: a masked one is kept only while its host stays the same.",
  "Masukkan nilai sebenar: nilai tersembunyi hanya dikekalkan selagi hosnya tidak berubah.",
);

function restoreUserInfo(url: URL, stored: URL | undefined): void {
  for (const part of ["username", "password"] as const) {
    if (url[part] !== MASK) continue;
    if (!stored?.[part]) throw invalidField("url", RETYPE);
    url[part] = stored[part];
  }
}

function restoreHeaders(given: CustomHeaders, stored: CustomHeaders): CustomHeaders {
  const values = new Map(Object.entries(stored).map(([name, value]) => [name.toLowerCase(), value]));
  return Object.fromEntries(
    Object.entries(given).map(([name, typed]) => {
      const value = typed === MASK ? values.get(name.toLowerCase()) : typed;
      if (value === undefined) throw invalidField(`headers.${name}`, RETYPE);
      return [name, value];
    }),
  );
}

const CHAT_URL = /^https:\/\/(hooks\.slack\.com\/services|(\w+\.)?discord(app)?\.com\/api(\/v\d+)?\/webhooks)\//;

/** A Slack or Discord URL is a credential from its path on. */
function chatCredentials(
  vault: Vault,
  id: string,
  url: URL,
  stored: URL | undefined,
): Pick<Endpoint, "url" | "credentials"> {
  const isKept = url.pathname === `/${MASK}`;
  if (isKept && url.origin !== stored?.origin) throw invalidField("url", RETYPE);
  if (url.username || url.password) {
    throw invalidField(
      "url",
      text("A chat's URL has no user or password.", "URL sembang tiada pengguna atau kata laluan."),
    );
  }
  const credentials: Credentials = { url: (isKept ? stored : url)?.href ?? null, headers: {} };
  return { url: `${url.origin}/${MASK}`, credentials: vault.seal(JSON.stringify(credentials), id) };
}

/** The columns that store a new URL or new headers. Nothing that was stored for one origin follows to another. */
export function changeCredentials(
  { vault, settings }: Service,
  endpoint: Stored & Pick<Endpoint, "kind">,
  change: { url?: string | null; headers?: CustomHeaders | null },
): Pick<Endpoint, "url" | "credentials" | "headerNames"> {
  const stored = openCredentials(vault, endpoint);
  const storedUrl = stored.url ? new URL(stored.url) : undefined;
  const url = change.url ? parseEndpointUrl(change.url, settings.allowedNetworks) : storedUrl;
  if (url && isChat(endpoint.kind)) return { ...chatCredentials(vault, endpoint.id, url, storedUrl), headerNames: [] };
  if (url && CHAT_URL.test(url.href)) {
    throw invalidField(
      "url",
      text(
        "This is a Slack or Discord URL, which can't take a signed webhook. Make an endpoint of that kind for it.",
        "Ini URL Slack atau Discord, yang tidak dapat menerima webhook bertandatangan. Buat titik akhir jenis itu untuknya.",
      ),
    );
  }
  const sameOrigin = url?.origin === storedUrl?.origin;
  if (url) restoreUserInfo(url, sameOrigin ? storedUrl : undefined);
  const kept = sameOrigin ? stored.headers : {};
  const headers = change.headers === undefined ? kept : restoreHeaders(change.headers ?? {}, kept);

  const headerNames = Object.keys(headers);
  const hasUserInfo = Boolean(url?.username || url?.password);
  if (hasUserInfo && headerNames.some((name) => name.toLowerCase() === "authorization")) {
    throw invalidField(
      "headers",
      text(
        "The URL's user and password are sent as the Authorization header. Use one or the other.",
        "Pengguna dan kata laluan dalam URL dihantar sebagai pengepala Authorization. Gunakan salah satu sahaja.",
      ),
    );
  }
  const credentials: Credentials = { url: url?.href ?? null, headers };
  return {
    url: url ? maskUrl(url) : null,
    credentials: hasUserInfo || headerNames.length > 0 ? vault.seal(JSON.stringify(credentials), endpoint.id) : null,
    headerNames,
  };
}
