/** Carries the address asked for from proxy.ts to layouts, which Next.js doesn't tell. */
export const PATH_HEADER = "x-telm-path";

const ANY_ORIGIN = "http://telm.invalid";

/** Where to go after signing in: the given path if it stays on this site, else the overview. */
export function returnPath(asked: string | string[] | null | undefined): string {
  const url = URL.parse(String(asked ?? "/"), ANY_ORIGIN);
  // `/.//host` parses to a path that a browser would then read as another site.
  return url?.origin === ANY_ORIGIN && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}
