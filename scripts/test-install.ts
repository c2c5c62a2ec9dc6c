// Installs the last commit outside the checkout, in each way that docs/deployment.md gives, and has each copy do the
// main job. It needs npm's registry.
//   npm run test:install [-- tarball | git | git-global]
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { assertDemoReport, assertServesDemo, demoBytes, urlsOf } from "@/test/deploy/main-job";
import { scratchDir } from "@/test/server";

const checkout = fileURLToPath(new URL("..", import.meta.url));
const gitUrl = `git+${pathToFileURL(checkout)}#${output("git", ["rev-parse", "HEAD"], checkout)}`;

function output(program: string, args: string[], cwd: string): string {
  console.log(`> ${program} ${args.join(" ")}`);
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

/** Each installs into a folder, and gives the command's path there. */
const WAYS = {
  tarball(folder: string): string {
    const clone = join(folder, "clone");
    output("git", ["clone", "--quiet", checkout, clone], folder);
    const tarball = join(folder, output("npm", ["pack", "--silent", "--pack-destination", folder], clone));
    console.log(`The tarball is ${(statSync(tarball).size / 1e6).toFixed(1)} MB.`);
    rmSync(clone, { recursive: true });
    output("npm", ["install", "--global", "--prefix", folder, tarball], folder);
    return "bin/skewscope";
  },
  git(folder: string): string {
    writeFileSync(join(folder, "package.json"), "{}");
    output("npm", ["install", gitUrl], folder);
    return "node_modules/.bin/skewscope";
  },
  "git-global"(folder: string): string {
    const tarball = output("npm", ["pack", "--silent", gitUrl], folder);
    output("npm", ["install", "--global", "--prefix", folder, tarball], folder);
    return "bin/skewscope";
  },
};

async function assertMainJob(command: string, cwd: string): Promise<void> {
  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd } };
  writeFileSync(join(cwd, "demo.tar"), await demoBytes());
  const check = spawnSync(command, ["check", "demo.tar", "--format", "json"], options);
  assert.equal(check.status, 1, String(check.error ?? check.stderr));
  assertDemoReport(JSON.parse(String(check.stdout)));

  const server = spawn(command, ["serve", "--port", "0"], options);
  const exited = once(server, "exit");
  try {
    await assertServesDemo((await urlsOf(server))[0]);
  } finally {
    server.kill();
  }
  assert.deepEqual(await exited, [0, null]);
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS);
for (const way of chosen) {
  assert.ok(Object.hasOwn(WAYS, way), `${way} is none of ${Object.keys(WAYS).join(", ")}`);
  const folder = scratchDir();
  try {
    const command = join(folder, WAYS[way](folder));
    mkdirSync(join(folder, "home"));
    await assertMainJob(command, join(folder, "home"));
    console.log(`PASSED ${way}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
