// Runs every benchmark in bench/, each with the same arguments, and fails if any does.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

for (const name of readdirSync("bench").filter((each) => each.endsWith(".ts"))) {
  console.log(`\nbench/${name}`);
  const args = ["--import", "tsx", `bench/${name}`, ...process.argv.slice(2)];
  if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
