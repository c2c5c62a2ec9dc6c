// Runs the real command line, after building what is out of date.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensureBuilt } from "./fresh-build";

ensureBuilt("cli");

export const BIN = fileURLToPath(new URL("../bin/skewscope.js", import.meta.url));

/** Without the settings of whoever runs the tests, which could point at a real store or cluster. */
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(SKEWSCOPE_|DATABASE_URL$|KUBE|FORCE_COLOR$)/.test(name)),
);

/** The product goes on after a check throws. A test must not. */
function refuseFailedAnalysis(log) {
  if (/part of an analysis failed/i.test(log)) throw new Error(log);
}

export function skewscope(args, { input = undefined, env = {} } = {}) {
  const result = spawnSync(process.execPath, [BIN, ...args], {
    input,
    encoding: "utf8",
    env: { ...cleanEnv, ...env },
    maxBuffer: 2 ** 28,
    timeout: 100_000,
  });
  refuseFailedAnalysis(result.stderr);
  return result;
}

export const scratchDir = () => mkdtempSync(join(tmpdir(), "skewscope-test-"));

/** Starts `serve` on a free port. A data folder that it made itself is removed when it stops. */
export async function startServer({ dataDir = undefined, args = [], env = {} } = {}) {
  ensureBuilt("web");
  const folder = dataDir ?? scratchDir();
  const child = spawn(process.execPath, [BIN, "serve", "--port", "0", "--data-dir", folder, ...args], {
    env: { ...cleanEnv, ...env },
  });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  const [url, apiUrl] = await new Promise<string[]>((resolve, reject) => {
    child.stdout.on("data", (chunk) => resolve(String(chunk).match(/http:\S+/g) ?? []));
    exited.then(() => reject(new Error(`The server ended: ${log}`)));
  });

  async function request(path, init = {}) {
    const response = await fetch(url + path, init);
    return { status: response.status, json: await response.json() };
  }

  return {
    url,
    apiUrl,
    dataDir: folder,
    pid: child.pid,
    log: () => log,
    closeLog: () => child.stderr.destroy(),
    request,
    /** Uploads bytes, text or a list of objects, waits for the analysis, and gives `{id, url, report}`. */
    async upload(input, query = "") {
      const body = Array.isArray(input)
        ? JSON.stringify({ apiVersion: "v1", kind: "List", items: input })
        : input;
      const { status, json } = await request(`/api/v1/snapshots${query}`, { method: "POST", body });
      if (status !== 201) throw new Error(`Upload refused: ${JSON.stringify(json)}`);
      return { ...json, report: (await request(`/api/v1/snapshots/${json.id}/report`)).json };
    },
    /** Gives the exit status. */
    async stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      const [status] = await exited;
      if (!dataDir) rmSync(folder, { recursive: true, force: true });
      refuseFailedAnalysis(log);
      return status;
    },
  };
}
