// What each build is made from, and whether it is out of date. scripts/setup.js needs this before any package is there.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

// The server reads docs/ and public/ as it runs, so they are part of no build.
const SHARED = ["lib", "package.json", "package-lock.json", "tsconfig.json", "scripts/build.js"];

const TARGETS = {
  packages: { folder: "node_modules", sources: ["package-lock.json"] },
  cli: { folder: "dist", sources: [...SHARED, "cli", "bin"] },
  web: {
    folder: ".next",
    sources: [
      ...SHARED,
      "app",
      "components",
      "next.config.js",
      "postcss.config.js",
      "instrumentation-client.ts",
    ],
  },
};

function filesIn(path) {
  if (!existsSync(join(ROOT, path))) return [];
  if (!statSync(join(ROOT, path)).isDirectory()) return [path];
  return readdirSync(join(ROOT, path))
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** A digest of these files and folders, without their tests. */
export function digestOfSources(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesIn)) {
    if (!/\.test\.|fixtures|\.(stamp|bytecode)$/.test(file))
      hash.update(file).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest("hex");
}

const stampFile = (target) => join(ROOT, TARGETS[target].folder, ".stamp");

export const stampOf = (target) => `${process.versions.modules} ${digestOfSources(TARGETS[target].sources)}`;

export const isStale = (target) =>
  !existsSync(stampFile(target)) || readFileSync(stampFile(target), "utf8") !== stampOf(target);

/** Records what the target was made from. If `make` fails, or a source changes meanwhile, it stays stale. */
export async function stamped(target, make) {
  const stamp = stampOf(target);
  rmSync(stampFile(target), { force: true });
  await make();
  writeFileSync(stampFile(target), stamp);
}
