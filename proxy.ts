import { type NextRequest, NextResponse } from "next/server";
import { PATH_HEADER } from "@/app/_server/return-path";

const DEV = process.env.NODE_ENV === "development";

/** Pages whose address holds a one-time token. */
const LINK_PAGE = /^\/(setup|invite|reset)$/;

function contentSecurityPolicy(nonce: string): string {
  return [
    "default-src 'none'",
    // React's development build evaluates code to rebuild stack traces, and Next.js's overlay injects styles.
    `script-src 'nonce-${nonce}' 'strict-dynamic'${DEV ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' ${DEV ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    // Charts and progress bars are sized by attribute, which can neither select nor load anything.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

function askedHost({ headers }: NextRequest): string | null {
  return headers.get("x-forwarded-host")?.split(",")[0] ?? headers.get("host");
}

/** A browser says where a request began. A client that says nothing is no browser, and has nobody else's cookies. */
function isCrossSite(request: NextRequest, publicUrl: URL | null): boolean {
  const [site, origin] = [request.headers.get("sec-fetch-site"), request.headers.get("origin")];
  if (site) return site !== "same-origin";
  return origin !== null && origin !== publicUrl?.origin && URL.parse(origin)?.host !== askedHost(request);
}

export function proxy(request: NextRequest): Response {
  const publicUrl = URL.parse(process.env.TELM_PUBLIC_URL ?? "");
  const { pathname, search } = request.nextUrl;
  const policy = contentSecurityPolicy(btoa(crypto.randomUUID()));
  const headers = new Headers(request.headers);
  // Next.js reads the nonce for its own scripts from here.
  headers.set("content-security-policy", policy);
  headers.set(PATH_HEADER, pathname + search);

  if (request.method !== "GET" && request.method !== "HEAD") {
    if (isCrossSite(request, publicUrl)) return new Response("Cross-site requests are refused.", { status: 403 });
    // Next.js compares these two itself, and would refuse every action behind a proxy that rewrites Host.
    headers.set("origin", request.nextUrl.origin);
    headers.set("x-forwarded-host", request.nextUrl.host);
    // Two proxies in a row make a list of this, from which next-auth can't build a URL.
    headers.set("x-forwarded-proto", request.nextUrl.protocol.slice(0, -1));
  }

  return NextResponse.next({
    request: { headers },
    headers: {
      "content-security-policy": policy,
      "cache-control": "no-store",
      "referrer-policy": LINK_PAGE.test(pathname) ? "no-referrer" : "same-origin",
      "x-content-type-options": "nosniff",
      "x-frame-options": "DENY",
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-resource-policy": "same-origin",
      "permissions-policy": "camera=(), microphone=(), geolocation=()",
      ...(publicUrl?.protocol === "https:" && { "strict-transport-security": "max-age=31536000" }),
    },
  });
}

/** Everything but static files and the routes that programs call with a key of their own. */
export const config = { matcher: "/((?!_next/static/|api/(?!auth/|dashboard/)|healthz$|metrics$).*)" };
