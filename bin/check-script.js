// Compiling is most of what a short run spends on loading its code, and Node.js 20 caches no bytecode for modules.
// So the build also makes `check` as one script, with its bytecode beside it.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const filename = fileURLToPath(new URL("../dist/check.js", import.meta.url));

/** Bytecode fits only the Node.js that made it. Any other compiles the script. */
export const BYTECODE = `${filename}.${process.version}-${process.platform}-${process.arch}.bytecode`;

export function compileCheck() {
  const cachedData = existsSync(BYTECODE) ? readFileSync(BYTECODE) : undefined;
  return new Script(readFileSync(filename, "utf8"), { filename, cachedData });
}

export function runCheck() {
  compileCheck().runInThisContext()(createRequire(filename));
}
