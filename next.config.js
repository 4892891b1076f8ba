import createNextIntlPlugin from "next-intl/plugin";

/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // The indicator would cover the account panel and the first tab on a phone.
  devIndicators: false,
  // Without these two, `next dev` writes instruction files into the repository.
  agentRules: false,
  experimental: { agentUpgrade: false },
  // `npm run typecheck` does this; repeating it here would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  // The endpoint's page shows the example receivers from their own files.
  turbopack: { rules: { "*": { condition: { query: "?raw" }, type: "text" } } },
};

export default createNextIntlPlugin()(config);
