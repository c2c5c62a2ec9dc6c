// Installs and builds whatever is missing or out of date. It runs before any package is there, so it imports none.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { digestOfSources } from "./sources.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

function runIfChanged(command, sources, stampFile) {
  const stamp = `${process.versions.modules} ${digestOfSources(sources)}`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  console.log(`> ${command}`);
  execSync(command, { stdio: "inherit" });
  writeFileSync(stampFile, stamp);
}

const shared = ["lib", "docs", "package.json", "package-lock.json", "scripts/build.js"];
runIfChanged("npm ci --include=dev", ["package-lock.json"], "node_modules/.stamp");
runIfChanged("node scripts/build.js cli", [...shared, "cli", "components"], "dist/.stamp");
runIfChanged(
  "node scripts/build.js web",
  [...shared, "app", "components", "public", "next.config.js", "instrumentation-client.ts"],
  ".next/.stamp",
);
