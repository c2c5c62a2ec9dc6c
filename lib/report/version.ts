import packageJson from "@/package.json" with { type: "json" };

/** A digest of the analysis code, which scripts/build.js fills in. */
declare const ANALYSIS_DIGEST: string | undefined;

/** Differs whenever the rules may, even between two checkouts of one version. */
export const VERSION =
  typeof ANALYSIS_DIGEST === "string" ? `${packageJson.version}+${ANALYSIS_DIGEST}` : packageJson.version;
