import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { clusterVersion } from "@/test/builders";
import { scratchDir, startServer } from "@/test/server";

test("a worker that crashes between tasks does not end the server", async () => {
  const dataDir = scratchDir();
  const [preload, trigger] = [join(dataDir, "crash.cjs"), join(dataDir, "crash-now")];
  writeFileSync(
    preload,
    `if (!require("node:worker_threads").isMainThread)
      setInterval(() => {
        if (require("node:fs").existsSync(${JSON.stringify(trigger)})) throw new Error("a late fault");
      }, 20);`,
  );
  const server = await startServer({ dataDir, env: { NODE_OPTIONS: `--require ${preload}` } });
  onTestFinished(() => server.stop().then(() => rmSync(dataDir, { recursive: true })));
  await server.upload([clusterVersion("4.18.1")]);

  writeFileSync(trigger, "");
  // The one that read the upload, and the one that analysed it.
  await expect.poll(() => server.log().match(/a worker crashed/g)?.length, { timeout: 20_000 }).toBe(2);
  rmSync(trigger);
  expect((await server.upload([clusterVersion("4.18.2")])).report.clusters[0].version).toBe("4.18.2");
});
