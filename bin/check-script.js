// Compiling is most of what a short run spends on loading its code, and Node.js 20 caches no bytecode for modules.
// So the build also makes `check` as one script, with its bytecode beside it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import zlib from "node:zlib";

const filename = fileURLToPath(new URL("../dist/check.js", import.meta.url));

/** Bytecode fits only the Node.js that made it. Any other compiles the script. */
export const BYTECODE = `${filename}.${process.version}-${process.platform}-${process.arch}.bytecode`;

/** V8 crashes on damaged bytecode, and takes that of any script of the same length. So the file ends in a checksum of both. */
export function checksumOf(bytecode, source = readFileSync(filename)) {
  return Buffer.from(Uint32Array.of(zlib.crc32(bytecode, zlib.crc32(source))).buffer);
}

function bytecodeOf(source) {
  try {
    const saved = readFileSync(BYTECODE);
    const bytecode = saved.subarray(0, -4);
    return checksumOf(bytecode, source).equals(saved.subarray(-4)) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

export function compileCheck() {
  const source = readFileSync(filename);
  return new Script(source.toString(), { filename, cachedData: bytecodeOf(source) });
}

export function runCheck() {
  compileCheck().runInThisContext()(createRequire(filename));
}
