// Builds the command line into dist/ and the pages and route handlers into .next/. Name one of "cli" and "web" to build only that.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { build } from "esbuild";
import { BYTECODE, checksumOf, compileCheck } from "../bin/check-script.js";
import { digestOfSources, ROOT, stamped } from "./sources.js";

process.chdir(ROOT);

// Loading one bundle is several times quicker than loading these packages file by file, and every `check` needs them.
const BUNDLED = ["zod", "js-yaml", "modern-tar", "@noble/hashes", "diff", "escape-goat"];

// Every other folder of lib/ can change what a stored Capture reports, so a new one counts without being named.
const NOT_ANALYSIS = ["api", "demo", "go-source", "server", "sources", "store"];
const ANALYSIS = readdirSync("lib")
  .filter((folder) => !NOT_ANALYSIS.includes(folder))
  .sort()
  .map((folder) => `lib/${folder}`);

// Zod's 60 translations are a quarter of what a run has to compile.
const englishOnly = {
  name: "english-only",
  setup: (build) =>
    build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

// In Node.js 20, an object that begins with a spread gets a new hidden class each time. js-yaml makes its state so,
// which doubles its time over many small documents. Stating the prototype that it has anyway avoids that.
const oneStateShape = {
  name: "one-state-shape",
  setup: (build) =>
    build.onLoad({ filter: /js-yaml\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /= \{(?=\s*\.\.\.DEFAULT_)/g,
        "$& __proto__: Object.prototype,",
      ),
    })),
};

function bundle(bundled, options) {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  return build({
    outdir: "dist",
    bundle: true,
    platform: "node",
    target: "node20",
    external: Object.keys(dependencies).filter((name) => !bundled.includes(name)),
    define: { ANALYSIS_DIGEST: JSON.stringify(digestOfSources(ANALYSIS).slice(0, 8)) },
    plugins: [englishOnly, oneStateShape],
    minifyWhitespace: true,
    logLevel: "warning",
    ...options,
  });
}

function writeBytecode() {
  // V8 would leave out every function until its first call. It takes bytecode only under the flags that saved it.
  setFlagsFromString("--no-lazy");
  const script = compileCheck();
  setFlagsFromString("--lazy");
  const bytecode = script.createCachedData();
  writeFileSync(BYTECODE, Buffer.concat([bytecode, checksumOf(bytecode)]));
}

async function cli() {
  rmSync("dist", { recursive: true, force: true });
  await bundle(BUNDLED, {
    entryPoints: { cli: "cli/main.ts", worker: "lib/server/workers/main.ts" },
    format: "esm",
    splitting: true,
  });
  // bin/check-script.js runs this one. Only a script can hold Commander, and zip.js cannot be required.
  await bundle([...BUNDLED, "commander", "@zip.js/zip.js"], {
    entryPoints: { check: "cli/main-check.ts" },
    format: "cjs",
    banner: { js: '(function (require) { "use strict";' },
    footer: { js: "})" },
    supported: { "dynamic-import": false },
  });
  writeBytecode();
}

function web() {
  const next = fileURLToPath(import.meta.resolve("next/dist/bin/next"));
  execFileSync(process.execPath, [next, "build"], {
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
}

const [only] = process.argv.slice(2);
if (only !== "web") await stamped("cli", cli);
if (only !== "cli") await stamped("web", web);
