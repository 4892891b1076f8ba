/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  // `npm run typecheck` does this; repeating it here would only slow the first start.
  typescript: { ignoreBuildErrors: true },
};
