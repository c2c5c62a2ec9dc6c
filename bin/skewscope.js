#!/usr/bin/env node
import { existsSync } from "node:fs";

const main = new URL("../dist/cli.js", import.meta.url);
if (!existsSync(main)) {
  console.error("Skewscope is not built yet. Run `npm run build` in its folder.");
  process.exit(2);
}
await import(main.href);
