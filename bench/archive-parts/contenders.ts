// The things that are timed. Each does its whole job once, and gives the seconds that took.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { chromium } from "@playwright/test";
import playwrightConfig from "../../playwright.config.js";
import { scratchDir, startServer } from "../../test/server";

const PRINT_PEAK =
  "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

function run(command, args, { env = process.env, allowed = [0] } = {}) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (!allowed.includes(status)) throw new Error(`${command} ${args.join(" ")} failed: ${error ?? stderr}`);
  return { stdout, stderr };
}

function timed(work) {
  const folder = scratchDir();
  try {
    const start = performance.now();
    work(folder);
    return (performance.now() - start) / 1000;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const check = (archive, nodeFlags = []) =>
  run(process.execPath, [...nodeFlags, "bin/skewscope.js", "check", archive], { allowed: [0, 1] });

export const timeCheck = (archive) => timed(() => check(archive));

export const timeTar = (archive) => timed((folder) => run("tar", ["xzf", archive, "-C", folder]));

/** Unpacks, then asks what a person would need to reach the same verdict. */
export const timeOmc = (omc, archive) =>
  timed((folder) => {
    // omc notes the archive in use under the home folder.
    const env = { ...process.env, HOME: folder };
    run("tar", ["xzf", archive, "-C", folder]);
    run(omc, ["use", `${folder}/${run("ls", [folder]).stdout.split("\n")[0]}`], { env });
    for (const query of ["clusterversion", "nodes -o wide", "mcp", "deployments -A", "pods -A"])
      run(omc, ["get", ...query.split(" ")], { env });
  });

export const peakMegabytes = (archive) =>
  (Number(check(archive, ["--import", PRINT_PEAK]).stderr) * 1024) / 1e6;

/** A server and a Chromium, both already running. `time` goes from choosing the file to the verdict on screen. */
export async function startBrowser() {
  const server = await startServer();
  const browser = await chromium.launch(playwrightConfig.use.launchOptions);
  let uploadedBytes = 0;
  return {
    uploadedBytes: () => uploadedBytes,
    async time(archive) {
      const page = await browser.newPage();
      await Promise.all([page.waitForResponse(/api\/v1\/snapshots/), page.goto(`${server.url}/snapshots`)]);
      const upload = page.waitForResponse((response) => response.request().method() === "POST");
      const start = performance.now();
      await page.getByLabel("Choose files").setInputFiles(archive);
      await page.waitForFunction(() => document.querySelector("[aria-label=Coverage]"));
      const seconds = (performance.now() - start) / 1000;
      uploadedBytes = Number(await (await upload).request().headerValue("content-length"));
      await page.close();
      return seconds;
    },
    stop: () => Promise.all([browser.close(), server.stop()]),
  };
}
