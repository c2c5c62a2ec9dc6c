// Installs and builds whatever is missing or out of date. It runs before any package is there, so it imports none.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { digestOfSources } from "./sources.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const { env } = process;
const stampOf = (sources) => `${process.versions.modules} ${digestOfSources(sources)}`;

function runIfChanged(command, sources, stampFile) {
  const stamp = stampOf(sources);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  // Standard output is left to `npm pack`, which prints the tarball's name there.
  console.error(`> ${command}`);
  execSync(command, { stdio: ["inherit", process.stderr, process.stderr] });
  writeFileSync(stampFile, stamp);
}

// npm would link the command to its temporary clone, delete the clone, and report success.
if (env._PACOTE_NO_PREPARE_ && env.npm_config_global === "true") {
  console.error(
    'npm cannot install this globally straight from git. Run: npm install --global "$(npm pack --silent git+URL)"',
  );
  process.exit(1);
}

// This is also the "prepare" script, which npm runs after `npm ci` or `npm install`, and before it packs.
if (env.npm_lifecycle_event !== "prepare" || !existsSync("node_modules/esbuild")) {
  // The last two undo flags of an npm command that started this one.
  runIfChanged("npm ci --include=dev --no-global --no-dry-run", ["package-lock.json"], "node_modules/.stamp");
} else if (["ci", "install"].includes(env.npm_command) && env.npm_config_global !== "true") {
  writeFileSync("node_modules/.stamp", stampOf(["package-lock.json"]));
}

const shared = ["lib", "docs", "package.json", "package-lock.json", "scripts/build.js"];
runIfChanged("node scripts/build.js cli", [...shared, "cli", "components"], "dist/.stamp");
runIfChanged(
  "node scripts/build.js web",
  [...shared, "app", "components", "public", "next.config.js", "instrumentation-client.ts"],
  ".next/.stamp",
);
