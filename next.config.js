/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  // `npm test` runs tsc, so a first `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
};
