import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

function filesIn(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** A digest of these files and folders, without their tests. */
export function digestOfSources(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesIn)) {
    if (!/\.test\.|fixtures/.test(file)) hash.update(file).update(readFileSync(file));
  }
  return hash.digest("hex");
}
