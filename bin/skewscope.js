#!/usr/bin/env node
import { existsSync } from "node:fs";
import { runCheck } from "./check-script.js";

const main = new URL("../dist/cli.js", import.meta.url);
if (!existsSync(main)) {
  console.error("Skewscope is not built yet. Run `npm run build` in its folder.");
  process.exit(2);
}
// The script loads Kubernetes' client, an ES module, with `require`, which Node.js 22 can do only from 22.12.
if (process.argv[2] === "check" && process.features.require_module) runCheck();
else await import(main.href);
