import { isIP } from "node:net";
import { mayDial } from "@/lib/outbound/address-guard";
import { invalidField } from "@/lib/platform/errors";
import type { Network } from "@/lib/platform/settings";
import { type Text, text } from "@/lib/platform/text";

export const LONGEST_URL = 2048;

/** Stands wherever a stored password or header value would be shown. Sent back, it means "keep it". */
export const MASK = "********";

const LOCAL_NAME = /(^|\.)localhost\.?$/;
const PRIVATE_NAME = /^[^.]+\.?$|\.(local|internal|home\.arpa)\.?$/;

const HOW_TO_ALLOW = text(
  "To allow a local receiver for development, start the service with its range in TELM_ALLOW_NETWORKS, such as TELM_ALLOW_NETWORKS=127.0.0.0/8. Or use the test inbox.",
  "Untuk membenarkan penerima setempat semasa pembangunan, mulakan perkhidmatan dengan julatnya dalam TELM_ALLOW_NETWORKS, contohnya TELM_ALLOW_NETWORKS=127.0.0.0/8. Atau gunakan peti masuk ujian.",
);

function refusal(cause: Text): Text {
  return text(`${cause.en} ${HOW_TO_ALLOW.en}`, `${cause.ms} ${HOW_TO_ALLOW.ms}`);
}

/** Only what is plain without DNS is judged here. The connector judges the rest, on every connection. */
function findAddressProblem({ hostname, protocol }: URL, allowed: Network[]): Text | undefined {
  const literal = hostname.replace(/^\[|\]$/g, "");
  const addresses = isIP(literal) ? [literal] : LOCAL_NAME.test(hostname) ? ["127.0.0.1", "::1"] : undefined;
  // Any name might lead into an allowed network, so names are refused only when there is none.
  const reachableOver = (scheme: string): boolean =>
    addresses
      ? addresses.some((address) => mayDial(address, scheme, allowed))
      : allowed.length > 0 || (scheme === "https:" && !PRIVATE_NAME.test(hostname));
  if (!reachableOver("https:")) {
    return refusal(text(`${hostname} is not a public address.`, `${hostname} bukan alamat awam.`));
  }
  if (!reachableOver(protocol)) {
    return refusal(text("A public URL must start with https://.", "URL awam mesti bermula dengan https://."));
  }
  return undefined;
}

export function parseEndpointUrl(typed: string, allowed: Network[]): URL {
  const fail = (problem: Text): never => {
    throw invalidField("url", problem);
  };
  if (!/^https?:\/\//i.test(typed))
    fail(text("The URL must start with https://.", "URL mesti bermula dengan https://."));
  // The URL parser would silently drop these, and join two pasted lines into one address.
  if (/\p{Cc}/u.test(typed)) fail(text("The URL must be on one line.", "URL mesti berada pada satu baris."));
  const url = URL.parse(typed) ?? fail(text("This is not a valid URL.", "Ini bukan URL yang sah."));
  url.hash = "";
  if (url.href.length > LONGEST_URL) {
    fail(
      text(
        `A URL can have at most ${LONGEST_URL} characters once encoded.`,
        `URL boleh mempunyai paling banyak ${LONGEST_URL} aksara selepas dikod.`,
      ),
    );
  }
  const problem = findAddressProblem(url, allowed);
  return problem ? fail(problem) : url;
}

/** A user name with no password is a token, so then it is what gets masked. */
export function maskUrl(url: URL): string {
  const shown = new URL(url);
  if (shown.password) shown.password = MASK;
  else if (shown.username) shown.username = MASK;
  return shown.href;
}
